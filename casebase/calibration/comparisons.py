"""The comparisons that the paper draws from Table 1, and the confidence in each."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from scipy.stats import ttest_ind_from_stats

from casebase.calibration.results import METHOD_NAMES, PAPER_METHODS, Condition, Score, Table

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
