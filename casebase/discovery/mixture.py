"""From a payoff table to how often each strategy should be played."""

import numpy as np
from scipy.optimize import linprog

from casebase.domain.arrays import Floats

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
