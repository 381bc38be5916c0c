"""The comparisons that the paper draws from Table 1, the confidence in each, and their check on random grids."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from scipy.stats import ttest_ind_from_stats

from casebase.calibration.grid import random_grid
from casebase.calibration.study import (
    METHOD_NAMES,
    PAPER_METHODS,
    WALKER_COUNTS,
    Condition,
    Progress,
    Score,
    Table,
    measure,
)
from casebase.formats.settings import GridSettings

Cell = tuple[Condition, str]


class Claim(StrEnum):
    MORE_WALKERS = "more walkers help"
    CBR_BEATS_KNN = "CBR beats k-NN on the same grid"
    SITUATED_ON_SAME_GRID = "situated CBR leads on the same grid"
    SITUATED_IN_TRANSFER = "situated CBR leads in transfer"
    STRAIGHTFORWARD_IN_TRANSFER = "straightforward CBR beats k-NN in transfer"
    TRANSFER_COSTS = "transfer costs fitness"
    VOTE_IN_TRANSFER = "the situated vote leads in transfer"  # ours: the paper only proposes the method


# The paper's main findings. It reports the other comparisons as mixed or not significant.
ORDERINGS = (Claim.MORE_WALKERS, Claim.CBR_BEATS_KNN, Claim.SITUATED_IN_TRANSFER)


class Comparison(NamedTuple):
    """The statement that `higher` has a higher mean than `lower`."""

    claim: Claim
    higher: Cell
    lower: Cell

    @property
    def subject(self) -> str:
        """What is compared, whichever the grid."""
        (high, high_method), (low, low_method) = self.higher, self.lower
        if high == low:
            return f"{_short(high_method)} > {_short(low_method)}"
        return _short(high_method)

    @property
    def setting(self) -> str:
        """The walkers on each side of the comparison."""
        high, low = self.higher[0].walkers, self.lower[0].walkers
        return str(high) if high == low else f"{high} > {low}"

    @property
    def grids(self) -> str:
        return self.lower[0].grids

    def difference(self, table: Table) -> float:
        return _score(table, self.higher).mean - _score(table, self.lower).mean

    def confidence(self, table: Table) -> float | None:
        return confidence(_score(table, self.higher), _score(table, self.lower))


def confidence(higher: Score, lower: Score) -> float | None:
    """1 - p of a one-sided Welch t-test, or None with too few repetitions.

    On the published means and deviations, it gives the paper's "statistical reliabilities".
    """
    if min(higher.count, lower.count) < 2:
        return None
    if higher.deviation == lower.deviation == 0:
        return 0.5 if higher.mean == lower.mean else float(higher.mean > lower.mean)
    test = ttest_ind_from_stats(
        *(higher.mean, higher.deviation, higher.count),
        *(lower.mean, lower.deviation, lower.count),
        equal_var=False,
        alternative="greater",
    )
    return 1 - float(test.pvalue)


def comparisons_in(table: Table) -> list[Comparison]:
    """Every comparison that the table's rows and methods allow, grouped by claim."""
    return sorted(_comparisons(table), key=lambda comparison: list(Claim).index(comparison.claim))


def _comparisons(table: Table) -> Iterator[Comparison]:
    for fewer, more in pairwise(sorted(row for row in table if not row.is_transfer)):
        if fewer.test == more.test:
            for method in PAPER_METHODS:
                yield Comparison(Claim.MORE_WALKERS, (more, method), (fewer, method))
    for row in table:
        straightforward, situated, knn = ((row, method) for method in PAPER_METHODS)
        if not row.is_transfer:
            yield Comparison(Claim.CBR_BEATS_KNN, straightforward, knn)
            yield Comparison(Claim.CBR_BEATS_KNN, situated, knn)
            yield Comparison(Claim.SITUATED_ON_SAME_GRID, situated, straightforward)
            continue
        yield Comparison(Claim.SITUATED_IN_TRANSFER, situated, straightforward)
        yield Comparison(Claim.SITUATED_IN_TRANSFER, situated, knn)
        yield Comparison(Claim.STRAIGHTFORWARD_IN_TRANSFER, straightforward, knn)
        if (at_home := row._replace(train=row.test)) in table:
            for method in PAPER_METHODS:
                yield Comparison(Claim.TRANSFER_COSTS, (at_home, method), (row, method))
        if "vote" in table[row].scores:
            yield Comparison(Claim.VOTE_IN_TRANSFER, (row, "vote"), situated)


def _score(table: Table, cell: Cell) -> Score:
    condition, method = cell
    return table[condition].scores[method]


def _short(method: str) -> str:
    return METHOD_NAMES[method].partition(",")[0]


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


def survey(
    count: int, settings: GridSettings, seed: int, repetitions: int | None, progress: Progress
) -> list[Finding]:
    """Each of `count` random grids gets its own three rows, and a transfer to it from the next grid."""
    grids, tables = [random_grid(f"survey {seed} {number}") for number in range(count)], []
    for test in range(1, count + 1):
        rows = [Condition(test, test, walkers) for walkers in WALKER_COUNTS]
        rows.append(Condition(test % count + 1, test, WALKER_COUNTS[-1]))
        tables.append({row: measure(grids, row, settings, f"survey {seed}", repetitions) for row in rows})
        progress(test, count)
    return findings(tables)


def findings(tables: Sequence[Table]) -> list[Finding]:
    results = defaultdict(list)
    for table in tables:
        for each in comparisons_in(table):
            if each.claim in (*ORDERINGS, Claim.VOTE_IN_TRANSFER):
                result = GridResult(each.lower[0].test, each.difference(table), each.confidence(table))
                results[each.claim, each.subject, each.setting].append(result)
    return [Finding(*key, found) for key, found in results.items()]
