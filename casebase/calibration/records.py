"""The study's results as plain records, for JSON and CSV."""

import csv
import io
from collections.abc import Sequence

from casebase.calibration.comparisons import comparisons_in
from casebase.calibration.results import Row, Table
from casebase.calibration.survey import Finding

Record = dict[str, object]


def row_records(table: Table, published: Table | None, fixed_k: int) -> list[Record]:
    return [
        {
            **condition._asdict(),
            "repetitions": row.scores["situated"].count,
            **_columns(row, ""),
            "fixed_k": fixed_k,
            **(_columns(published[condition], "published_") if published else {}),
        }
        for condition, row in table.items()
    ]


def comparison_records(table: Table, published: Table | None) -> list[Record]:
    in_paper = comparisons_in(published or {})
    return [
        {
            "claim": each.claim,
            "grids": each.grids,
            "walkers": each.setting,
            "methods": each.subject,
            "difference": each.difference(table),
            "confidence": each.confidence(table),
            "published_confidence": each.confidence(published) if published and each in in_paper else None,
        }
        for each in comparisons_in(table)
    ]


def finding_records(findings: Sequence[Finding]) -> list[Record]:
    return [
        {
            "claim": finding.claim,
            "walkers": finding.setting,
            "methods": finding.subject,
            "grids": len(finding.results),
            "mean_difference": finding.mean_difference,
            "fails_on": finding.failures,
            "reversed_on": finding.reversals,
        }
        for finding in findings
    ]


def as_csv(records: Sequence[Record]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _csv_cell(value) for name, value in record.items()} for record in records)
    return text.getvalue()


def _columns(row: Row, prefix: str) -> Record:
    columns: Record = {}
    for method, score in row.scores.items():
        columns[f"{prefix}{method}"] = score.mean
        columns[f"{prefix}{method}_sd"] = score.deviation
    return columns | {f"{prefix}best_k": row.best_k}


def _csv_cell(value: object) -> object:
    if isinstance(value, list):
        return " ".join(map(str, value))
    return round(value, 4) if isinstance(value, float) else value
