"""Runs the grid study, and lays its results out as records, as tables to read, and as files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd

from casebase.calibration.comparisons import SURE, Finding, comparisons_in, survey
from casebase.calibration.grid import WIDTH, Grid
from casebase.calibration.study import (
    PAPER_METHODS,
    PUBLISHED,
    Progress,
    Row,
    Score,
    Table,
    mean_absolute_difference,
    run_study,
    weights_for,
)
from casebase.domain.errors import UserError
from casebase.formats.marks import add_to_list, is_listed
from casebase.formats.settings import GridSettings
from casebase.formats.storage import check_replaceable, write_atomically

Record = dict[str, Any]
TextTable = tuple[str, list[str], list[list[str]]]  # a title, a header and rows
_FIGURE = "grid-study.png"


@dataclass(frozen=True)
class GridStudy:
    grids: Sequence[Grid]
    settings: GridSettings
    seed: int
    repetitions: int | None
    random_grids: int | None
    has_published: bool  # whether the grids stand for the paper's

    def run(self, out: Path | None, progress: Progress) -> "Report":
        """Every mistake in the input surfaces before the long part."""
        if (
            weights_for(self.grids, self.settings).shape[1] != WIDTH
            and self.settings.weights
            and self.random_grids
        ):
            raise UserError(f"random grids are {WIDTH} cells wide, unlike your weights. Drop --random-grids.")
        if out:
            self._prepare(out)
        given = self.settings, self.seed, self.repetitions
        table = run_study(self.grids, *given)
        findings = survey(self.random_grids, *given, progress) if self.random_grids else []
        return Report(self, table, PUBLISHED if self.has_published else None, findings)

    def _prepare(self, folder: Path) -> None:
        tables = ["rows", "comparisons"] + ["orderings"] * bool(self.random_grids)
        paths = [*(folder / f"grid-{name}.csv" for name in tables), folder / _FIGURE]
        for path in paths:
            check_replaceable(path, "an unedited file with spring-cbr's mark", is_listed)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(
                f"cannot write into the folder {folder}: {error.strerror}. Name another folder with --out."
            ) from None


@dataclass(frozen=True)
class Report:
    study: GridStudy
    table: Table
    published: Table | None
    findings: list[Finding]

    @property
    def difference(self) -> float | None:
        return mean_absolute_difference(self.table, self.published) if self.published else None

    def records(self) -> dict[str, list[Record]]:
        """For JSON and CSV."""
        rows = [
            {
                **condition._asdict(),
                "repetitions": row.scores["situated"].count,
                **_columns(row, ""),
                "fixed_k": self.study.settings.k,
                **(_columns(self.published[condition], "published_") if self.published else {}),
            }
            for condition, row in self.table.items()
        ]
        orderings = [
            {
                "claim": finding.claim,
                "walkers": finding.setting,
                "methods": finding.subject,
                "grids": len(finding.results),
                "mean_difference": finding.mean_difference,
                "fails_on": finding.failures,
                "reversed_on": finding.reversals,
            }
            for finding in self.findings
        ]
        return {"rows": rows, "comparisons": self._comparisons(), "orderings": orderings}

    def _comparisons(self) -> list[Record]:
        published = self.published or {}
        in_paper = comparisons_in(published)
        return [
            {
                "claim": each.claim,
                "grids": each.grids,
                "walkers": each.setting,
                "methods": each.subject,
                "difference": each.difference(self.table),
                "confidence": each.confidence(self.table),
                "published_confidence": each.confidence(published) if each in in_paper else None,
            }
            for each in comparisons_in(self.table)
        ]

    def write(self, folder: Path) -> list[Path]:
        from casebase.calibration.figure import draw_study

        study = self.study
        files = {folder / f"grid-{name}.csv": _as_csv(rows) for name, rows in self.records().items() if rows}
        files[folder / _FIGURE] = draw_study(
            study.grids, self.table, self.published, study.settings, study.seed
        )
        for path, content in files.items():
            write_atomically(path, content)
            add_to_list(path, folder)
        return list(files)

    def results_table(self) -> TextTable:
        rows = []
        for condition, row in self.table.items():
            cells = _paper_cells(row)
            if self.published:
                theirs = _paper_cells(self.published[condition])
                cells = [f"{ours} [{other}]" for ours, other in zip(cells, theirs, strict=True)]
            cells += [_score(row.scores[method]) for method in ("knn_fixed", "vote")]
            rows.append([condition.grids, str(condition.walkers), *cells])
        methods = ["straightforward", "situated", "k-NN", "best k", f"k = {self.study.settings.k}", "vote"]
        title = "Mean fitness (standard deviation)" + (" [published]" if self.published else "")
        return title, ["grid", "walkers", *methods], rows

    def claim_tables(self) -> Iterator[TextTable]:
        """One for each claim, with a column for each method or pair of methods. Then that of the random grids."""
        for claim, group in groupby(self._comparisons(), lambda each: each["claim"]):
            records = list(group)
            subjects = dict.fromkeys(each["methods"] for each in records)
            places = groupby(records, lambda each: (each["grids"], each["walkers"]))
            rows = [[*place, *map(_confidences, there)] for place, there in places]
            yield f"Confidence that {claim}", ["grid", "walkers", *subjects], rows
        if self.findings:
            title = f"On {self.study.random_grids} random grids (! = reversed with {SURE:.0%} confidence)"
            header = ["ordering", "walkers", "methods", "mean lead", "holds", "fails on grids"]
            yield title, header, [_finding_cells(each) for each in self.findings]


def _columns(row: Row, prefix: str) -> Record:
    columns: Record = {}
    for method, score in row.scores.items():
        columns |= {f"{prefix}{method}": score.mean, f"{prefix}{method}_sd": score.deviation}
    return columns | {f"{prefix}best_k": row.best_k}


def _as_csv(records: list[Record]) -> bytes:
    table = pd.DataFrame(records).map(
        lambda cell: " ".join(map(str, cell)) if isinstance(cell, list) else cell
    )
    return table.round(4).to_csv(index=False).encode()


def _finding_cells(finding: Finding) -> list[str]:
    holds = len(finding.results) - len(finding.failures)
    fails = " ".join(f"{grid}{'!' * (grid in finding.reversals)}" for grid in finding.failures)
    return [
        finding.claim,
        finding.setting,
        finding.subject,
        f"{finding.mean_difference:+.3f}",
        str(holds),
        fails or "-",
    ]


def _paper_cells(row: Row) -> list[str]:
    return [*(_score(row.scores[method]) for method in PAPER_METHODS), str(row.best_k)]


def _score(score: Score) -> str:
    return f"{score.mean:.2f} ({score.deviation:.2f})"


def _confidences(comparison: Record) -> str:
    ours, theirs = _percent(comparison["confidence"]), comparison["published_confidence"]
    return ours if theirs is None else f"{ours} [{_percent(theirs)}]"


def _percent(confidence: float | None) -> str:
    if confidence is None:
        return "-"
    # A test never gives certainty, so do not round to it.
    return ">99%" if confidence >= 0.995 else "<1%" if confidence <= 0.005 else f"{confidence:.0%}"
