"""To hold the fitness at a target: the best strategy for a win, which a `Restraint` then holds back."""

from functools import cached_property

import numpy as np

from casebase.domain.arrays import Flags
from casebase.features.situations import OWN_FACTORIES
from casebase.models.experience import EARLY_FRAMES
from casebase.policies.objectives.win import Win


class Hold(Win):
    is_restrained = True

    @cached_property
    def _favourite_factories(self) -> Flags:
        """Those that each strategy had most often at the second review, since a budget seldom allows another."""
        experience = self._experience
        (cases,) = np.nonzero(experience.frames == EARLY_FRAMES[1])
        played = experience.strategies[cases, None] == np.arange(len(experience.names))
        owned = experience.points[cases, OWN_FACTORIES].T @ played
        return np.asarray(owned == owned.max(axis=0))
