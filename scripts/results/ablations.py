"""`pooled` with hand-set rules that it lacks, and without those that it has. Each is an arm or an opponent."""

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats
from casebase.features.situations import OWN_FACTORIES
from casebase.models.experience import EARLY_FRAMES, NO_STRATEGY, WIN
from casebase.policies.base import Choice, Context, Situation
from casebase.policies.pooled.evidence import MODEL_WEIGHT, Evidence
from casebase.policies.pooled.policy import Pooled

_SWITCH_MARGIN, _NEW_FACTORY_MARGIN = 0.05, 0.2
_SHARP_CHANGE = 8.0  # of fitness since the last review
_FACTORY_LIKINGS = ("PREFER_BOTS", "PREFER_VEHICLES", "PREFER_AIRCRAFT")  # in the order of OWN_FACTORIES


class FirstRules(Pooled):
    """Plays to win by the first release's rules: three handicaps on a switch, and reviews out of turn."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        likings = np.array([self._objective.values(name) for name in _FACTORY_LIKINGS])
        self._favourite_factories = likings == likings.max(axis=0)  # [kind of factory, strategy]
        self._reviewed_fitness = 0.0

    def _review(self, situation: Situation) -> Choice | None:
        self._reviewed_fitness = situation.fitness
        return super()._review(situation)

    def _is_review_due(self, situation: Situation) -> bool:
        is_news = situation.new_phase or abs(situation.fitness - self._reviewed_fitness) >= _SHARP_CHANGE
        return super()._is_review_due(situation) or (is_news and self._reviewed_at >= EARLY_FRAMES[-1])

    def _worth(self, evidence: Evidence) -> Floats:
        worth = super()._worth(evidence) - self._handicaps(evidence.here)
        if self._playing is None:
            return worth + self._opening_gains()
        worth[self._playing] += _SWITCH_MARGIN
        return worth

    def _handicaps(self, situations: NDArray[np.floating]) -> Floats:
        """[..., strategy]: for having been seldom played, and for having to wait for another kind of factory."""
        owned = situations[..., OWN_FACTORIES] > 0
        must_wait = owned.any(axis=-1, keepdims=True) & ~(owned @ self._favourite_factories)
        return np.asarray(_NEW_FACTORY_MARGIN * must_wait + self._experience.doubt)

    def _opening_gains(self) -> Floats:
        """For each opening: the prospect of a win that its matches missed by not answering the opponent best."""
        experience, count = self._experience, len(self._experience.names)
        runs = 2 * experience.games + experience.sides
        opening_of = np.full(runs.max() + 1, NO_STRATEGY)
        opening_of[runs[experience.openings]] = experience.strategies[experience.openings]
        is_known = (experience.strategies != NO_STRATEGY) & (opening_of[runs] != NO_STRATEGY)
        (cases,) = np.nonzero(is_known & (experience.frames == EARLY_FRAMES[0]))
        points, openings, rows = experience.points[cases], opening_of[runs[cases]], np.arange(len(cases))
        prospects = experience.intercepts[:, WIN] + points @ experience.slopes[..., WIN].T
        best = (prospects - self._handicaps(points)).argmax(axis=1)
        gains = prospects[rows, best] - prospects[rows, experience.strategies[cases]]
        opened = np.bincount(openings, minlength=count)
        return np.asarray(np.bincount(openings, gains, count) / (opened + MODEL_WEIGHT))


class Unfiltered(Pooled):
    """May choose any strategy, whatever it does about the two commanders."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._objective.options[:] = True
