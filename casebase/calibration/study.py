"""The paper's two experiments: learning on one grid, and transfer to another."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from casebase.calibration.cases import Case, label_cases
from casebase.calibration.grid import Grid
from casebase.calibration.methods import (
    knn_pilots,
    situated_weights,
    uniform_weights,
    vote_pilot,
    window_pilot,
)
from casebase.calibration.results import Condition, Row, Score, Table
from casebase.calibration.simulator import Pilot, Walk, random_walk, walk
from casebase.domain.arrays import Floats
from casebase.domain.errors import UserError
from casebase.formats.settings import GridSettings

WALKER_COUNTS = (2, 10, 50)
PAPER_KS = (3, 5, 10, 25, 50)
PAPER_WINDOW_STEP = GridSettings().window_step
SAME_GRID_REPETITIONS = 30
TRANSFER_REPETITIONS = 100


@dataclass(frozen=True)
class Course:
    """One repetition. Every method gets the same cases and the same start."""

    cases: list[Case]
    grid: Grid
    start: int

    def run(self, pilot: Pilot) -> Walk:
        return walk(self.grid, self.start, pilot)


def paper_conditions(grid_count: int) -> list[Condition]:
    """Each grid by itself, then transfer from the last grid to each of the others."""
    numbers = range(1, grid_count + 1)
    same_grid = [Condition(number, number, walkers) for number in numbers for walkers in WALKER_COUNTS]
    return same_grid + [Condition(grid_count, number, WALKER_COUNTS[-1]) for number in numbers[:-1]]


def draw_course(grids: Sequence[Grid], condition: Condition, seed: str, repetition: int) -> Course:
    """Each course has its own random stream, so more repetitions extend a run without changing it.

    A seed begins with its purpose, such as "study 0", so that tuning never shares courses with measuring.
    """
    rng = random.Random(f"{seed} {condition.train} {condition.test} {condition.walkers} {repetition}")
    train, test = grids[condition.train - 1], grids[condition.test - 1]
    cases = label_cases(random_walk(train, rng) for _ in range(condition.walkers))
    return Course(cases, test, rng.choice(test.starts))


def weights_for(grids: Sequence[Grid], settings: GridSettings) -> Floats:
    """The situated weights, once the grids and the settings are known to fit together."""
    width = grids[0].width
    for number, grid in enumerate(grids, 1):
        if grid.width != width:
            raise UserError(
                f"grid {number} is {grid.width} cells wide and grid 1 is {width}, so their cases cannot "
                "be compared. Give grids of one width, or run them one at a time."
            )
    if settings.weights is None:
        return situated_weights(width)
    if len(settings.weights[0]) != width:
        raise UserError(
            f"the weights have {len(settings.weights[0])} columns, but the grids are {width} cells wide. "
            "Give one weight for each column, walls included."
        )
    return np.array(settings.weights)


def method_pilots(course: Course, weights: Floats, settings: GridSettings) -> dict[str | int, Pilot]:
    """Each method by its name, and k-NN by each k that the study needs."""
    pilots: dict[str | int, Pilot] = {
        "straightforward": window_pilot(course.cases, uniform_weights(course.grid.width), PAPER_WINDOW_STEP),
        "situated": window_pilot(course.cases, weights, settings.window_step),
        "vote": vote_pilot(course.cases, weights),
    }
    return pilots | knn_pilots(course.cases, [*PAPER_KS, settings.k])


def measure(
    grids: Sequence[Grid], condition: Condition, settings: GridSettings, seed: str, repetitions: int | None
) -> Row:
    """One row of Table 1. Without `repetitions`, as many as in the paper."""
    if repetitions is None:
        repetitions = TRANSFER_REPETITIONS if condition.is_transfer else SAME_GRID_REPETITIONS
    weights = weights_for(grids, settings)
    fitness: dict[str | int, list[float]] = defaultdict(list)
    for repetition in range(repetitions):
        course = draw_course(grids, condition, seed, repetition)
        for method, pilot in method_pilots(course, weights, settings).items():
            fitness[method].append(course.run(pilot).fitness)
    scores = {method: Score.of(values) for method, values in fitness.items()}
    best_k = max(PAPER_KS, key=lambda k: scores[k].mean)
    return Row(
        {
            "straightforward": scores["straightforward"],
            "situated": scores["situated"],
            "knn": scores[best_k],
            "knn_fixed": scores[settings.k],
            "vote": scores["vote"],
        },
        best_k,
    )


def run_study(
    grids: Sequence[Grid], settings: GridSettings, seed: int, repetitions: int | None = None
) -> Table:
    return {
        condition: measure(grids, condition, settings, study_seed(seed), repetitions)
        for condition in paper_conditions(len(grids))
    }


def study_seed(seed: int) -> str:
    return f"study {seed}"
