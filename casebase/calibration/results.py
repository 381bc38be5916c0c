"""The shape of Table 1, for our results and the published ones alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import NamedTuple, Self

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


def mean_absolute_difference(table: Table, reference: Table) -> float:
    """Over the paper's three methods, in every row of `table`."""
    return fmean(
        abs(row.scores[method].mean - reference[condition].scores[method].mean)
        for condition, row in table.items()
        for method in PAPER_METHODS
    )
