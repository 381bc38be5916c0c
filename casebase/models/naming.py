"""Names for strategies and for kinds of opponent, from what they were seen to build and do."""

from collections.abc import Collection, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from casebase.domain.clock import minutes
from casebase.features.situations import ARMY_GROUPS
from casebase.features.summary import OWN
from casebase.models.training_match import TrainingMatch

_SECOND_ARM = 0.5  # of the main one's cost
# Until which minute a first attack counts as what.
_PLANS = ((4.0, "rush", "aggressive"), (7.0, "push", "balanced"), (np.inf, "build-up", "defensive"))


class Description(NamedTuple):
    army: str
    plan: str
    play_style: str

    def name(self, taken: Collection[str]) -> str:
        return unused(f"{self.plan} with {self.army}", taken)


def unused(name: str, taken: Collection[str]) -> str:
    spellings = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(each for each in spellings if each not in taken)


def describe(matches: Sequence[TrainingMatch], side: int = OWN) -> Description:
    """Of the way in which one side played these matches."""
    spent = np.sum([_spending(match, side) for match in matches] or [[0.0] * len(ARMY_GROUPS)], axis=0)
    main, second = np.argsort(-spent, kind="stable")[:2]
    arms = [main, second] if spent[second] >= _SECOND_ARM * spent[main] else [main]
    army = (
        " and ".join(list(ARMY_GROUPS)[arm].replace("_", "-") for arm in arms) if spent.any() else "no army"
    )
    attack = float(np.median([_first_attack(match, side) for match in matches] or [np.inf]))
    return Description(army, *next(plan for until, *plan in _PLANS if attack <= until))


def _spending(match: TrainingMatch, side: int) -> list[float]:
    built = np.diff(match.summary.counts[:, side].astype(int), axis=0).clip(0).sum(axis=0) * match.arena.costs
    return [built[match.arena.has_role(*roles)].sum() for roles in ARMY_GROUPS.values()]


def _first_attack(match: TrainingMatch, side: int) -> float:
    """The minute at which combat units first came near the enemy's commander."""
    (near,) = np.nonzero(match.summary.threat[:, side, -1])
    return minutes(float(match.summary.frames[near[0]])) if len(near) else np.inf
