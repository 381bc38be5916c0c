"""Checks the paper's orderings on grids that nobody chose."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from casebase.calibration.comparisons import ORDERINGS, Claim, Comparison, comparisons_in
from casebase.calibration.grid import Grid
from casebase.calibration.results import Condition, Table
from casebase.calibration.study import WALKER_COUNTS, measure
from casebase.formats.settings import GridSettings

SURE = 0.95


class GridResult(NamedTuple):
    grid: int
    difference: float
    confidence: float | None


@dataclass(frozen=True)
class Finding:
    """How one comparison came out on each grid."""

    claim: str
    subject: str
    setting: str
    results: list[GridResult]

    @property
    def mean_difference(self) -> float:
        return fmean(result.difference for result in self.results)

    @property
    def failures(self) -> list[int]:
        return [result.grid for result in self.results if result.difference <= 0]

    @property
    def reversals(self) -> list[int]:
        """The failures in which the opposite ordering has a confidence above `SURE`."""
        return [grid for grid, _, sure in self.results if sure is not None and 1 - sure > SURE]


def survey_tables(
    grids: Sequence[Grid], settings: GridSettings, seed: int, repetitions: int | None
) -> Iterator[Table]:
    """For each grid, its own three rows and a transfer to it from the next grid."""
    for test in range(1, len(grids) + 1):
        conditions = [Condition(test, test, walkers) for walkers in WALKER_COUNTS]
        conditions.append(Condition(test % len(grids) + 1, test, WALKER_COUNTS[-1]))
        yield {row: measure(grids, row, settings, f"survey {seed}", repetitions) for row in conditions}


def findings(tables: Sequence[Table]) -> list[Finding]:
    results = defaultdict(list)
    for table in tables:
        for each in comparisons_in(table):
            if each.claim in (*ORDERINGS, Claim.VOTE_IN_TRANSFER):
                results[each.claim, each.subject, each.setting].append(_result(each, table))
    return [Finding(*key, found) for key, found in results.items()]


def _result(comparison: Comparison, table: Table) -> GridResult:
    return GridResult(comparison.lower[0].test, comparison.difference(table), comparison.confidence(table))
