"""The tables of `evaluate`, `branch`, `rate` and `compare` as version 1 wrote them. They are never made again."""

import json
from pathlib import Path

import pytest

from bridge.experiments.result_file import KINDS, kind_of, read_result, result_fields
from bridge.reports.exports import export_tables
from bridge.reports.reports import write_report
from bridge.reports.sources import find_source

RESULTS_V1 = Path(__file__).parent / "results-v1"


def holds(now, stored):
    if isinstance(stored, dict):
        return all(holds(now[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(now) == len(stored) and all(map(holds, now, stored))
    return now == stored


@pytest.mark.parametrize("kind", KINDS)
def test_every_stored_value_is_read_under_its_old_key(kind, tmp_path):
    path = RESULTS_V1 / f"{kind}.json"
    result, notices = read_result(path, kind)
    assert (kind_of(path), notices, result.rules) == (kind, [], None)
    assert holds(result_fields(result), json.loads(path.read_text()) | {"version": 2})
    write_report(find_source(path), tmp_path / "page.html", None)
    assert "Divide" in (page := (tmp_path / "page.html").read_text()) or "Lakes" in page
    assert export_tables(find_source(path), tmp_path / "tables.csv", None, None).files[0].rows
