"""B2's goal criterion, which the paper leaves free: how much a case's own strategy did to meet the goal.

A game may be lost by a weak strategy, to a strong opponent, or by bad luck. Only the first can be copied.
"""

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices
from casebase.domain.outcomes import Goal
from casebase.features.fitness import TIE_BAND, win_chance
from casebase.features.summary import SIDES, Lead
from casebase.paper.index import FITNESS_STEP, GameIndex

HALF_LIFE = 0.5  # of the stored games' median length: a moment so far ahead counts half
RIDGE_PENALTY = 1000.0  # as if so many more cases had shown that no parameter matters


class GoalCriterion:
    """`scores` has 1, 0.5 or 0 for how each case ended. Only the `usable` cases are learned from."""

    def __init__(
        self, index: GameIndex, usable: NDArray[np.bool_], scores: Floats, goal: Goal, target: float = 0.0
    ) -> None:
        self._index, self._usable, self._scores = index, usable.ravel(), scores
        self._goal, self._target = goal, target
        self._terms = _terms(index.strategies)

    def credits(self, step: int, fitness: float) -> Floats:
        """For each case, the part of its merit that its own strategy explains.

        A ridge regression over the games that are still running shares the merit out between the two strategies.
        """
        index = self._index
        step = min(step, int(index.lengths.max()) - 1)
        played = index.played[index.rows_at(step)]
        (counted,) = np.nonzero(self._usable & (index.lengths > step).repeat(len(SIDES)))
        if not len(counted):
            return np.zeros(played.size)
        both = np.column_stack([played.ravel(), played[:, ::-1].ravel()])[counted]
        terms = self._terms[both].reshape(len(counted), -1)
        terms -= terms.mean(axis=0)
        effects = np.linalg.solve(
            terms.T @ terms + RIDGE_PENALTY * np.eye(terms.shape[1]),
            terms.T @ self.merits(counted, step, fitness),
        )
        return np.asarray((self._terms @ effects[: self._terms.shape[1]])[played.ravel()])

    def merits(self, cases: Indices, step: int, fitness: float) -> Floats:
        """How well each case's future meets the goal, once it is shifted to start from this match's fitness."""
        index, (games, sides) = self._index, np.divmod(cases, len(SIDES))
        lengths = index.lengths[games] - step
        starts = lengths.cumsum() - lengths
        ahead = np.arange(lengths.sum()) - starts.repeat(lengths)
        stored = index.fitness_steps[(index.starts[games] + step).repeat(lengths) + ahead] * FITNESS_STEP
        futures = fitness + Lead(stored - stored[starts].repeat(lengths)).seen_by(sides.repeat(lengths))
        if self._goal == Goal.TIE:
            return np.add.reduceat(np.abs(futures - self._target) <= TIE_BAND, starts, dtype=float)
        # The mean chance of winning, in which near moments count most and a decided game stays decided.
        weights = 0.5 ** (np.arange(lengths.max() + 1) / (HALF_LIFE * np.median(index.lengths)))
        chances = np.add.reduceat(-np.diff(weights)[ahead] * win_chance(futures), starts)
        chances += weights[lengths] * self._scores[cases]
        return np.asarray(chances if self._goal == Goal.WIN else 1 - chances)


def _terms(strategies: Floats) -> Floats:
    """[strategy, term]: how far each parameter lies above its mean, and how far below, since both may do harm.

    A last row of zeros makes UNKNOWN_STRATEGY an average one.
    """
    varied = strategies[:, np.ptp(strategies, axis=0) > 0]
    gaps = varied - varied.mean(axis=0)
    terms = np.hstack([np.maximum(gaps, 0), np.minimum(gaps, 0)])
    return np.vstack([(terms - terms.mean(axis=0)) / terms.std(axis=0), np.zeros(terms.shape[1])])
