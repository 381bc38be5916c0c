"""B2's goal criterion, which the paper leaves free: how much a view's own strategy did to meet the goal.

A game may be lost by a weak strategy, to a strong opponent, or by bad luck. Only the first can be copied.
"""

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats
from casebase.domain.outcomes import Goal
from casebase.features.fitness import TIE_BAND, win_chance
from casebase.features.summary import SIDES, Lead
from casebase.paper.index import FITNESS_STEP, GameIndex

HALF_LIFE = 0.5  # of the stored games' median length: a moment so far ahead counts half
RIDGE_PENALTY = 1000.0  # as if so many more views had shown that no parameter matters


class GoalCriterion:
    """`scores` has 1, 0.5 or 0 for how each view ended. Only the `usable` views are learned from."""

    def __init__(
        self, index: GameIndex, usable: NDArray[np.bool_], scores: Floats, goal: Goal, target: float = 0.0
    ) -> None:
        self._index, self._usable, self._scores = index, usable.ravel(), scores
        self._goal, self._target = goal, target

    def credits(self, step: int, fitness: float) -> Floats:
        """For each view, the part of its merit that its own strategy explains.

        A ridge regression over the games that are still running shares the merit out between the two strategies.
        """
        index = self._index
        step = min(step, int(index.lengths.max()) - 1)
        played = index.played[index.rows_at(step)]
        (counted,) = np.nonzero(self._usable & (index.lengths > step).repeat(len(SIDES)))
        if not len(counted):
            return np.zeros(played.size)
        both = np.column_stack([played.ravel(), played[:, ::-1].ravel()])[counted]
        terms = index.terms[both].reshape(len(counted), -1)
        terms -= terms.mean(axis=0)
        effects = np.linalg.solve(
            terms.T @ terms + RIDGE_PENALTY * np.eye(terms.shape[1]),
            terms.T @ self.merits(step, fitness)[counted],
        )
        return np.asarray((index.terms @ effects[: index.terms.shape[1]])[played.ravel()])

    def merits(self, step: int, fitness: float) -> Floats:
        """How well each view's future meets the goal, once it is shifted to start from this match's fitness.

        The figure means nothing for a game that is over.
        """
        index = self._index
        present = index.fitness_steps[index.rows_at(step)].astype(np.intp)
        changes = index.fitness_steps - present.repeat(index.lengths)
        # There are far fewer distinct changes than observations, so each is valued once.
        reach = np.ptp(changes)
        futures = fitness + Lead(np.asarray(np.arange(-reach, reach + 1) * FITNESS_STEP)).seen_by_both()
        ahead = np.arange(index.lengths.max() + 1) - step

        def summed(values: Floats, weights: Floats) -> Floats:
            places, weighed = changes + reach, weights[index.steps]
            by_side = [np.add.reduceat(weighed * side[places], index.starts) for side in values.T]
            return np.column_stack(by_side).ravel()

        if self._goal == Goal.TIE:
            is_level = np.abs(futures - self._target) <= TIE_BAND
            return summed(is_level.astype(float), (ahead >= 0).astype(float))
        # The mean chance of winning, in which near moments count most and a decided game stays decided.
        remaining = 0.5 ** (np.maximum(ahead, 0) / (HALF_LIFE * np.median(index.lengths)))
        chances = summed(win_chance(futures), -np.diff(remaining))
        chances += remaining[index.lengths].repeat(len(SIDES)) * self._scores
        return chances if self._goal == Goal.WIN else 1 - chances
