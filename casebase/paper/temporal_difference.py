"""Batch TD(lambda) for a logistic value function, with each game's result as its only reward."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices


def lambda_returns(values: Floats, ends: Indices, results: Floats, decay: float) -> Floats:
    """G[t] = (1 - decay) * V[t + 1] + decay * G[t + 1], and at a game's last step (`ends`), its result."""
    from scipy.linalg import solve_banded  # here, since a match that only plays needs no SciPy

    rewards = (1 - decay) * np.roll(values, -1)
    rewards[ends] = results
    carried = np.full(len(values), -decay)
    carried[ends] = 0
    bands = np.stack([np.roll(carried, 1), np.ones(len(values))])
    return np.asarray(solve_banded((0, 1), bands, rewards, check_finite=False))


def td_lambda(
    states: NDArray[np.floating],
    lengths: Sequence[int],
    results: Floats,
    decay: float,
    *,
    penalty: Floats | None = None,
    rounds: int = 30,
) -> Floats:
    """The weights w at which TD(lambda)'s updates over all games sum to zero, for V = logistic(states @ w).

    `states` holds the games one after the other. `penalty` pulls each weight towards 0.
    Newton steps reach that fixed point in a few passes, where small steps would take thousands.
    """
    from scipy.special import expit

    ends = np.cumsum(lengths) - 1
    pull = np.full(states.shape[1], 1e-6) if penalty is None else penalty
    weights = np.zeros(states.shape[1])
    for _ in range(rounds):
        values = expit(states @ weights.astype(states.dtype)).astype(np.float64)
        errors = (lambda_returns(values, ends, results, decay) - values).astype(states.dtype)
        spread = states * np.sqrt(values * (1 - values) + 1e-3).astype(states.dtype)[:, None]
        step = np.linalg.solve(spread.T @ spread + np.diag(pull), errors @ states - pull * weights)
        weights += step
        if np.abs(step).max() < 2e-3 * max(np.abs(weights).max(), 1e-9):
            break
    return weights
