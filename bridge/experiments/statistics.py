"""95% intervals, and a test that may be looked at after every pair of matches."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from casebase.domain.arrays import Floats

Interval = tuple[float, float]

_RISK = 0.05
_STAKES = np.array([-0.8, -0.5, -0.25, 0.25, 0.5, 0.8])
_DECISIVE_WEALTH = 1 / _RISK  # the risk is that of stopping when there is no difference


def wilson_interval(successes: int, trials: int) -> Interval:
    """For independent trials. The two matches of one seed are not: give their means to `mean_interval`."""
    from scipy.stats import binomtest

    interval = binomtest(successes, trials).proportion_ci(1 - _RISK, "wilson")
    return round(float(interval.low), 4), round(float(interval.high), 4)


def mean_interval(values: Sequence[float], low: float, high: float) -> Interval:
    """Gaffke's interval for the mean of independent values that lie from `low` to `high`.

    It adds one value at a bound, for what the sample may have missed, and asks how far a mean with random
    weights could then stray. It assumes no shape, so it holds for few values and for values that never vary.
    With only the bounds as values it is Clopper and Pearson's interval, and with many values it nears Student's.
    """
    return (
        round(_weighted_mean_quantile(tuple(sorted([*values, low])), _RISK / 2), 4),
        round(_weighted_mean_quantile(tuple(sorted([*values, high])), 1 - _RISK / 2), 4),
    )


@lru_cache(1024)  # the rows of a table often have the same values
def _weighted_mean_quantile(values: tuple[float, ...], level: float) -> float:
    from scipy.optimize import brentq

    points = np.array(values, float)
    if points[0] == points[-1]:
        return float(points[0])
    return float(brentq(lambda mean: _chance_below(points, mean) - level, points[0], points[-1], xtol=1e-6))


def _chance_below(points: Floats, limit: float) -> float:
    """That a mean of the sorted points is at most `limit`, if all sets of weights are equally likely.

    That mean's density is the B-spline with the points as knots, so de Boor's recursion gives the chance exactly:
    for a run of points, it is a blend of the chances without the run's last point and without its first.
    """
    chances = (points <= limit).astype(float)
    for span in range(1, len(points)):
        first, last = points[:-span], points[span:]
        share = np.divide(limit - first, last - first, out=np.zeros(len(first)), where=last > first)
        chances = chances[1:] + share.clip(0, 1) * (chances[:-1] - chances[1:])
    return float(chances[0])


def is_decisive(differences: Sequence[float]) -> bool:
    """Whether differences in [-1, 1] have a mean other than 0.

    Bets on either sign are fair if the mean is 0, so their average wealth rarely ever grows large (Ville).
    """
    return bool(np.prod(1 + np.outer(differences, _STAKES), axis=0).mean() >= _DECISIVE_WEALTH)
