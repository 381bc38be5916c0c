"""Our addition to the paper's fitness: an early lead counts only as far as such leads foretold the result."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from casebase.domain.clock import FRAMES_PER_MINUTE, OBSERVATION_INTERVAL
from casebase.features.fitness import win_chance
from casebase.features.training_match import TrainingMatch
from casebase.paper.fitness import TRUST_FRAMES, FitnessFunction, fit_paper_function, results_of

_TRUST_LEVELS = np.linspace(0.05, 1, 20)
_FEWEST_FOR_TRUST, _MOST_FOR_TRUST = 20, 1000  # matches
# Until then, 99 in 100 jumps between two observations are smaller, within that many observations of each minute.
_STEADY_FRAMES, _LARGEST_JUMP, _STEP_WINDOW = 2.5 * FRAMES_PER_MINUTE, 7.0, 5


def fit_fitness_function(matches: Sequence[TrainingMatch]) -> FitnessFunction:
    """The paper's function, trusted at each early minute only as far as it foretold the results from there."""
    function = fit_paper_function(matches)
    # A search's half-formed candidates lose early and surely, which would flatter an early lead.
    real = [match for match in matches if not match.is_trial]
    matches = (real if len(real) >= _FEWEST_FOR_TRUST else matches)[-_MOST_FOR_TRUST:]
    steps = np.round(TRUST_FRAMES[:-1] / OBSERVATION_INTERVAL).astype(int)
    curves = np.full((len(matches), steps[-1] + _STEP_WINDOW), np.nan)
    for curve, match in zip(curves, matches, strict=True):
        curve[: len(match.summary)] = function.assess(match.summary[: len(curve)]).fitness
    results, trust = results_of(matches), np.ones(len(TRUST_FRAMES))
    for knot, step in enumerate(steps):
        if (lasts := ~np.isnan(curves[:, step + _STEP_WINDOW - 1])).sum() < _FEWEST_FOR_TRUST:
            continue
        chances = win_chance(np.outer(_TRUST_LEVELS, curves[lasts, step]))
        trust[knot] = _TRUST_LEVELS[((chances - results[lasts]) ** 2).sum(axis=1).argmin()]
        if TRUST_FRAMES[knot] <= _STEADY_FRAMES:
            jumps = np.abs(np.diff(curves[lasts, step - _STEP_WINDOW : step + _STEP_WINDOW]))
            trust[knot] = min(trust[knot], _LARGEST_JUMP / max(np.quantile(jumps, 0.99), _LARGEST_JUMP))
    return replace(function, trust=np.minimum.accumulate(trust[::-1])[::-1])
