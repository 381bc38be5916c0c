"""The study's results as tables for people to read."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from casebase.calibration.comparisons import Comparison, comparisons_in
from casebase.calibration.results import PAPER_METHODS, Row, Score, Table
from casebase.calibration.survey import SURE, Finding


class TextTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def results_table(table: Table, published: Table | None, fixed_k: int) -> TextTable:
    header = ["grid", "walkers", "straightforward", "situated", "k-NN", "best k", f"k = {fixed_k}", "vote"]
    rows = [
        [
            condition.grids,
            str(condition.walkers),
            *_paper_cells(row, published[condition] if published else None),
            _score(row.scores["knn_fixed"]),
            _score(row.scores["vote"]),
        ]
        for condition, row in table.items()
    ]
    return TextTable(
        "Mean fitness (standard deviation)" + (" [published]" if published else ""), header, rows
    )


def confidence_tables(table: Table, published: Table | None) -> Iterator[TextTable]:
    """One table for each claim, with a column for each method or pair of methods."""
    in_paper = comparisons_in(published or {})

    def cell(comparison: Comparison) -> str:
        ours = _percent(comparison.confidence(table))
        if published and comparison in in_paper:
            return f"{ours} [{_percent(comparison.confidence(published))}]"
        return ours

    for claim, group in groupby(comparisons_in(table), key=lambda comparison: comparison.claim):
        comparisons = list(group)
        subjects = dict.fromkeys(each.subject for each in comparisons)
        places = groupby(comparisons, key=lambda comparison: (comparison.grids, comparison.setting))
        rows = [[*place, *map(cell, there)] for place, there in places]
        yield TextTable(f"Confidence that {claim}", ["grid", "walkers", *subjects], rows)


def findings_table(findings: Sequence[Finding]) -> TextTable:
    rows = [
        [
            finding.claim,
            finding.setting,
            finding.subject,
            f"{finding.mean_difference:+.3f}",
            str(len(finding.results) - len(finding.failures)),
            " ".join(f"{grid}{'!' * (grid in finding.reversals)}" for grid in finding.failures) or "-",
        ]
        for finding in findings
    ]
    title = f"On {len(findings[0].results)} random grids (! = reversed with {SURE:.0%} confidence)"
    return TextTable(title, ["ordering", "walkers", "methods", "mean lead", "holds", "fails on grids"], rows)


def _paper_cells(row: Row, published: Row | None) -> list[str]:
    def cells(row: Row) -> list[str]:
        return [*(_score(row.scores[method]) for method in PAPER_METHODS), str(row.best_k)]

    if published is None:
        return cells(row)
    return [f"{ours} [{theirs}]" for ours, theirs in zip(cells(row), cells(published), strict=True)]


def _score(score: Score) -> str:
    return f"{score.mean:.2f} ({score.deviation:.2f})"


def _percent(confidence: float | None) -> str:
    if confidence is None:
        return "-"
    # A test never gives certainty, so do not round to it.
    return ">99%" if confidence >= 0.995 else "<1%" if confidence <= 0.005 else f"{confidence:.0%}"
