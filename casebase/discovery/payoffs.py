"""A league's payoff table, in which not every pair has met, and from it how often to play each strategy."""

import numpy as np
from scipy.optimize import linprog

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


_DRAWS = 64
_LEAST_SHARE = 0.04


def maximin(payoffs: Floats) -> Floats:
    """The mixture of rows whose worst payoff against any column is highest."""
    rows, columns = payoffs.shape
    solution = linprog(
        c=[*np.zeros(rows), -1],
        A_ub=np.column_stack([-payoffs.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[*np.ones(rows), 0]],
        b_eq=[1],
        bounds=[*[(0, 1)] * rows, (None, None)],
    )
    assert solution.x is not None
    return np.asarray(solution.x[:rows])


def robust_mixture(payoffs: Floats, margins: Floats) -> Floats:
    """The mean of the maximin mixtures of many tables that the matches leave possible.

    That of the estimated table alone would stake everything on whichever strategy was lucky.
    """
    noise = np.random.default_rng(0).normal(size=(_DRAWS, *payoffs.shape))
    shares = np.mean([maximin(table) for table in np.clip(payoffs + noise * margins, -1, 1)], axis=0).round(6)
    shares[shares < min(_LEAST_SHARE, shares.max())] = 0
    return np.asarray(shares / shares.sum())
