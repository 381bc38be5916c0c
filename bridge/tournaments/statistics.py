"""95% intervals, and a test that may be looked at after every pair of matches."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import stdtrit

Interval = tuple[float, float]

_Z = 1.959964
_STAKES = np.array([-0.8, -0.5, -0.25, 0.25, 0.5, 0.8])
_DECISIVE_WEALTH = 20  # one over the 5% risk of stopping when there is no difference


def wilson_interval(successes: int, trials: int) -> Interval:
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z / (trials + _Z**2) * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    return round(max(centre - margin, 0.0), 4), round(min(centre + margin, 1.0), 4)


def mean_interval(values: Sequence[float], low: float, high: float) -> Interval:
    """Student's t, within the bounds of a value.

    When values barely vary, t would claim a certainty that few cannot give; the rule of three sets a floor.
    """
    if len(values) < 2:
        return low, high
    margin = float(stdtrit(len(values) - 1, 0.975) * np.std(values, ddof=1)) / math.sqrt(len(values))
    margin = max(margin, 1.5 * (high - low) / len(values) if np.ptp(values) == 0 else 0.0)
    mean = float(np.mean(values))
    return round(max(mean - margin, low), 4), round(min(mean + margin, high), 4)


def is_decisive(differences: Sequence[float]) -> bool:
    """Whether differences in [-1, 1] have a mean other than 0.

    Bets on either sign are fair if the mean is 0, so their average wealth rarely ever grows large (Ville).
    """
    return bool(np.prod(1 + np.outer(differences, _STAKES), axis=0).mean() >= _DECISIVE_WEALTH)
