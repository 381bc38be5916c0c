"""The payoff table of a league, in which not every pair has met, and none often."""

import numpy as np

from casebase.domain.arrays import Floats

_PRIOR_MATCHES = 1.5  # what the difference of two ratings counts for, against the pair's own matches


class Payoffs:
    """Players are numbered. An entry is the row's payoff against the column, from -1 to 1."""

    def __init__(self) -> None:
        self._results: list[tuple[int, int, float]] = []

    def add(self, player: int, opponent: int, payoff: float) -> None:
        self._results += [(player, opponent, payoff), (opponent, player, -payoff)]

    def counts(self, players: int) -> Floats:
        return self._summed(players, np.ones(len(self._results)))

    def estimates(self, players: int) -> Floats:
        """Each pair's mean, drawn towards what the two players' other matches suggest."""
        counts, totals = (
            self.counts(players),
            self._summed(players, np.array([each[2] for each in self._results])),
        )
        ratings = np.linalg.solve(np.diag(counts.sum(axis=1) + 1) - counts, totals.sum(axis=1))
        expected = np.clip(ratings[:, None] - ratings, -1, 1)
        return np.asarray((totals + _PRIOR_MATCHES * expected) / (counts + _PRIOR_MATCHES))

    def margins(self, players: int) -> Floats:
        """About the standard error of each estimate."""
        return np.asarray(0.7 / np.sqrt(self.counts(players) + _PRIOR_MATCHES) * (1 - np.eye(players)))

    def _summed(self, players: int, values: Floats) -> Floats:
        table = np.zeros((players, players))
        for (player, opponent, _), value in zip(self._results, values, strict=True):
            table[player, opponent] += value
        return table
