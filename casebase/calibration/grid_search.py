"""Calibrates the grid methods: situated CBR's weights and window, and k-NN's k."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from casebase.calibration.grid import Grid
from casebase.calibration.methods import knn_pilots, situated_weights, window_pilot
from casebase.calibration.search import SearchResult, cross_validated_search
from casebase.calibration.study import PAPER_KS, Course, draw_course, paper_conditions, weights_for
from casebase.domain.arrays import Floats
from casebase.formats.settings import GridSettings

WINDOW_STEPS = (0.01, 0.1, 0.5, 1.0, 2.0, 4.0, 8.0)
KS = (1, 2, 4, 7, 15, *PAPER_KS)


@dataclass(frozen=True)
class GridCalibration:
    situated: SearchResult[GridSettings]
    knn: SearchResult[int]

    @property
    def settings(self) -> GridSettings:
        return replace(self.situated.best, k=self.knn.best)


def calibrate_grids(
    grids: Sequence[Grid], seed: int, repetitions: int, candidates: int, progress: Callable[[int, int], None]
) -> GridCalibration:
    """Score every candidate on the same courses, `repetitions` for each row of the study.

    Neither method uses the other's settings, so each gets a search of its own.
    """
    baseline = GridSettings()
    courses = [
        draw_course(grids, condition, f"calibrate {seed}", repetition)
        for condition in paper_conditions(len(grids))
        for repetition in range(repetitions)
    ]

    def situated_fitness(settings: GridSettings) -> Floats:
        weights, step = weights_for(grids, settings), settings.window_step
        return np.array([course.run(window_pilot(course.cases, weights, step)).fitness for course in courses])

    rng = random.Random(f"candidates {seed}")
    drawn = [_draw_candidate(grids[0].width, rng) for _ in range(candidates)]
    situated = cross_validated_search(baseline, drawn, situated_fitness, progress=progress)
    by_k = _knn_fitness(courses)
    knn = cross_validated_search(baseline.k, [k for k in KS if k != baseline.k], by_k.__getitem__)
    return GridCalibration(situated, knn)


def _draw_candidate(width: int, rng: random.Random) -> GridSettings:
    """Two numbers shape all the weights: a free weight for each cell would mostly fit noise."""
    weights = situated_weights(width, falloff=rng.uniform(1, 7), sideways=2 ** rng.uniform(-1.5, 1.5))
    # Rounded before scoring, so that the file holds exactly what was measured.
    rows = tuple(tuple(float(f"{weight:.3g}") for weight in row) for row in weights)
    return GridSettings(rows, rng.choice(WINDOW_STEPS))


def _knn_fitness(courses: Sequence[Course]) -> dict[int, Floats]:
    fitness = {k: np.empty(len(courses)) for k in KS}
    for index, course in enumerate(courses):
        for k, pilot in knn_pilots(course.cases, KS).items():
            fitness[k][index] = course.run(pilot).fitness
    return fitness
