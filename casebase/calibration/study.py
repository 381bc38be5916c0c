"""The paper's Table 1, as published and as we measure it: learning on one grid, and transfer to another."""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import NamedTuple, Self

import numpy as np

from casebase.calibration.grid import Grid, Pilot, Walk, random_walk, walk
from casebase.calibration.methods import (
    Case,
    knn_pilots,
    label_cases,
    situated_weights,
    uniform_weights,
    vote_pilot,
    window_pilot,
)
from casebase.domain.arrays import Floats
from casebase.domain.errors import UserError
from casebase.formats.settings import GridSettings

PAPER_METHODS = ("straightforward", "situated", "knn")
METHOD_NAMES = {
    "straightforward": "straightforward",
    "situated": "situated",
    "knn": "k-NN, best k",
    "knn_fixed": "k-NN, fixed k",
    "vote": "vote",
}


class Condition(NamedTuple):
    """Grids are numbered from 1."""

    train: int
    test: int
    walkers: int

    @property
    def is_transfer(self) -> bool:
        return self.train != self.test

    @property
    def grids(self) -> str:
        return f"{self.train} to {self.test}" if self.is_transfer else str(self.test)


@dataclass(frozen=True)
class Score:
    mean: float
    deviation: float
    count: int

    @classmethod
    def of(cls, fitness: Sequence[float]) -> Self:
        return cls(fmean(fitness), stdev(fitness) if len(fitness) > 1 else 0.0, len(fitness))


@dataclass(frozen=True)
class Row:
    scores: Mapping[str, Score]  # by the keys of METHOD_NAMES
    best_k: int


Table = Mapping[Condition, Row]
Progress = Callable[[int, int], None]


def mean_absolute_difference(table: Table, reference: Table) -> float:
    """Over the paper's three methods, in every row of `table`."""
    return fmean(
        abs(row.scores[method].mean - reference[condition].scores[method].mean)
        for condition, row in table.items()
        for method in PAPER_METHODS
    )


# Table 1 of Bakkes and Spronck, "Gathering and utilising domain knowledge in commercial computer games".
# Training grid, test grid, walkers, repetitions, the best k, and the mean and deviation of each method.
_TABLE_1 = [
    (1, 1, 2, 30, 3, [(0.23, 0.27), (0.26, 0.31), (0.17, 0.20)]),
    (1, 1, 10, 30, 5, [(0.55, 0.40), (0.60, 0.39), (0.16, 0.17)]),
    (1, 1, 50, 30, 3, [(0.66, 0.33), (0.70, 0.34), (0.35, 0.37)]),
    (2, 2, 2, 30, 10, [(0.25, 0.21), (0.24, 0.21), (0.18, 0.21)]),
    (2, 2, 10, 30, 3, [(0.50, 0.28), (0.48, 0.29), (0.27, 0.24)]),
    (2, 2, 50, 30, 3, [(0.55, 0.24), (0.55, 0.22), (0.35, 0.26)]),
    (3, 3, 2, 30, 3, [(0.18, 0.17), (0.18, 0.17), (0.12, 0.13)]),
    (3, 3, 10, 30, 10, [(0.38, 0.21), (0.41, 0.26), (0.20, 0.21)]),
    (3, 3, 50, 30, 25, [(0.60, 0.19), (0.61, 0.24), (0.37, 0.26)]),
    (3, 1, 50, 100, 10, [(0.33, 0.29), (0.40, 0.34), (0.33, 0.34)]),
    (3, 2, 50, 100, 25, [(0.43, 0.25), (0.46, 0.27), (0.38, 0.26)]),
]

PUBLISHED: Table = {
    Condition(train, test, walkers): Row(
        {method: Score(*score, count) for method, score in zip(PAPER_METHODS, scores, strict=True)}, best_k
    )
    for train, test, walkers, count, best_k, scores in _TABLE_1
}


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
    named = scores | {"knn": scores[best_k], "knn_fixed": scores[settings.k]}
    return Row({method: named[method] for method in METHOD_NAMES}, best_k)


def run_study(
    grids: Sequence[Grid], settings: GridSettings, seed: int, repetitions: int | None = None
) -> Table:
    return {
        condition: measure(grids, condition, settings, study_seed(seed), repetitions)
        for condition in paper_conditions(len(grids))
    }


def study_seed(seed: int) -> str:
    return f"study {seed}"
