import csv
import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from bridge.reports.exports import RECORDING_TABLES, export_tables
from bridge.reports.sources import find_source
from bridge.reports.table_files import TableFile
from casebase.domain.errors import UserError
from casebase.tables import result_table
from tests.seats import with_our


@pytest.fixture
def export(casebase_folder, tmp_path):
    return lambda path, out, table=None: export_tables(
        find_source(path), tmp_path / out, table, casebase_folder
    )


def test_the_command_writes_the_main_table_and_the_rest_beside_it(
    cli, save, recording, casebase_folder, tmp_path
):
    result = json.loads(cli("export", save(recording), "--casebase", casebase_folder, "--json").stdout)
    assert [each["table"] for each in result["files"]] == list(RECORDING_TABLES)
    assert all(len(pd.read_parquet(tmp_path / each["file"])) == each["rows"] > 0 for each in result["files"])
    assert pd.read_parquet(tmp_path / "match.parquet")["frame"].tolist() == list(
        recording.observations.frames
    )
    assert pd.read_parquet(tmp_path / "match.outcomes.parquet")["digest"][0] == recording.ending.digest


def test_csv_holds_what_parquet_holds(export, save, recording, tmp_path):
    path = save(recording)
    for plain, typed in zip(export(path, "a.csv").files, export(path, "a.parquet").files, strict=True):
        expected = pd.read_parquet(typed.file)
        unknown = dict.fromkeys(expected.columns[expected.isna().any()], "")
        read = pd.read_csv(
            plain.file, dtype=expected.dtypes.to_dict(), keep_default_na=False, na_values=unknown
        )
        pd.testing.assert_frame_equal(read, expected)


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\xa0=1", "\uff1d1"]
)
@pytest.mark.parametrize("dtype", ["string", "category", object])
def test_text_cannot_become_a_formula(text, dtype, tmp_path):
    table = pd.DataFrame({"name": pd.Series([text, 'a,"b"\n=c', None], dtype=dtype), "number": [-1.5, 2, 3]})
    (file := TableFile(tmp_path / "a.csv")).add(table)
    file.close()
    rows = list(csv.reader(io.StringIO((tmp_path / "a.csv").read_bytes().decode(), newline="")))
    assert rows[1:] == [[f"'{text}", "-1.5"], ['a,"b"\n=c', "2"], ["", "3"]]


def test_names_are_guarded_in_every_csv_and_kept_in_parquet(export, save, renamed):
    path = save(renamed("=1+1"), "=1+1.cbr")
    for written in export(path, "a.csv").files:
        cells = set(pd.read_csv(written.file, dtype=str).to_numpy().ravel())
        assert "'=1+1.cbr" in cells
        assert "=1+1" not in cells
    assert pd.read_parquet(export(path, "a.parquet", "decisions").files[0].file)["reason"][0] == "=1+1"


def test_a_folder_is_stacked_and_its_bad_files_are_named(export, save, recording, tmp_path):
    save(recording, "games/a.cbr")
    save(with_our(replace(recording, ending=None), decisions=[]), "games/b.cbr")
    (tmp_path / "games/c.cbr").write_text("not a match")
    done = export(tmp_path / "games", "all.parquet")
    outcomes = pd.read_parquet(tmp_path / "all.outcomes.parquet").set_index("recording")["outcome"]
    assert outcomes.to_dict() == {"a.cbr": recording.ending.outcome, "b.cbr": "truncated"}
    assert set(pd.read_parquet(tmp_path / "all.decisions.parquet")["recording"]) == {"a.cbr"}
    assert [skipped.reason for skipped in done.skipped] == ["it is not a recording"]
    assert not (tmp_path / "all.units.parquet").exists()
    (units,) = export(tmp_path / "games", "units.parquet", "units").files
    assert units.rows == 2 * len(recording.observations.units)


def test_a_case_base_is_exported(export, casebase, casebase_folder):
    rows = {each.table: len(pd.read_csv(each.file)) for each in export(casebase_folder, "base.csv").files}
    assert rows["observations"] == len(casebase.index.phases)
    assert (rows["games"], rows["weights"]) == (len(casebase.matches), len(casebase.arena.unit_types))


def test_a_strategys_results_are_those_of_the_side_that_played_it(casebase):
    won, lost = ([match.outcome for match in casebase.matches].index(each) for each in ("win", "loss"))
    # Two cases of one side of a match count once.
    games, sides, strategies = np.array(
        [(won, 0, 0), (won, 0, 0), (lost, 1, 0), (won, 1, 1), (lost, 0, -1)]
    ).T
    pooled_cases = replace(casebase.pooled_cases, games=games, sides=sides, strategies=strategies)
    results = result_table(replace(casebase, pooled_cases=pooled_cases))[:3]
    assert results[["matches", "won", "lost"]].to_numpy().tolist() == [[2, 2, 0], [1, 0, 1], [0, 0, 0]]
    assert results["final_fitness"][0] > 0 > results["final_fitness"][1]


def test_an_evaluation_is_exported(export, evaluation, tmp_path):
    export(evaluation({"pooled": 15, "none": 8}), "trial.csv")
    achieved = pd.read_csv(tmp_path / "trial.csv").groupby("policy")["achieved"].sum()
    assert achieved.to_dict() == {"pooled": 15, "none": 8}
    policies = pd.read_csv(tmp_path / "trial.policies.csv")
    assert policies[["rate", "loss", "crash"]].to_numpy().tolist() == [[0.75, 5, 0], [0.4, 12, 0]]


def test_a_series_counts_once_in_the_interval_against_an_opponent(export, evaluation):
    def width(fields):
        (written,) = export(evaluation({"pooled": 10}, fields=fields), "a.csv", "opponents").files
        (row,) = pd.read_csv(written.file).itertuples()
        assert (row.games, row.achieved) == (20, 10)
        return row.high - row.low

    assert width(lambda n: {"series": 1 + n // 10, "round": 1 + n % 10}) > width(lambda n: {}) + 0.2


@pytest.mark.parametrize(
    ("out", "table", "message"),
    [("a.xlsx", None, "ends in .parquet or .csv"), ("a.csv", "games", "one of: observations, units")],
)
def test_bad_options_write_nothing(export, save, recording, tmp_path, out, table, message):
    path = save(recording)
    with pytest.raises(UserError, match=message):
        export(path, out, table)
    assert list(tmp_path.iterdir()) == [path]


def test_no_table_lands_on_the_input(export, save, recording, tmp_path):
    path = save(recording, "a.units.csv")
    with pytest.raises(UserError, match="is the input"):
        export(path, "a.csv")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("out", ["a.csv", "a.parquet"])
def test_every_table_of_an_earlier_export_is_replaced(
    export, save, recording, casebase_folder, evaluation, out
):
    for source in (save(recording), casebase_folder, evaluation({"pooled": 15, "none": 8})):
        assert export(source, out).files == export(source, out).files


@pytest.mark.parametrize("name", ["a.csv", "a.outcomes.csv", "a.parquet", "a.units.parquet"])
def test_a_table_of_someone_elses_stops_the_whole_export(export, save, recording, tmp_path, name):
    path, theirs, table = save(recording), tmp_path / name, pd.DataFrame({"recording": ["a"], "mark": [7]})
    table.to_csv(theirs, index=False) if theirs.suffix == ".csv" else table.to_parquet(theirs)
    before = theirs.read_bytes()
    with pytest.raises(UserError, match=f"{name} exists and is not an unedited table"):
        export(path, f"a{theirs.suffix}")
    assert (set(tmp_path.iterdir()), theirs.read_bytes()) == ({path, theirs}, before)


def test_a_csv_that_was_edited_is_left_alone(export, save, recording, tmp_path):
    export(path := save(recording), "a.csv")
    edited = tmp_path / "a.outcomes.csv"
    edited.write_text(mine := edited.read_text().replace("paper", "mine"))
    with pytest.raises(UserError, match="Move it"):
        export(path, "a.csv")
    assert edited.read_text() == mine


@pytest.mark.parametrize("out", ["a.csv", "a.parquet"])
def test_a_table_written_in_parts_is_the_same(export, save, recording, tmp_path, monkeypatch, out):
    def read():
        done, reader = export(tmp_path / "games", out), getattr(pd, f"read_{out[2:]}")
        return [reader(each.file).to_csv() for each in done.files]

    save(with_our(replace(recording, observations=recording.observations[0]), decisions=[]), "games/a.cbr")
    save(recording, "games/b.cbr")
    kinds = tuple(replace(kind, name=f"other_{kind.name}") for kind in recording.arena.unit_types)
    save(replace(recording, arena=replace(recording.arena, unit_types=kinds)), "games/0-another-game.cbr")
    whole = read()
    monkeypatch.setattr("bridge.reports.exports._MOST_WAITING_RECORDINGS", 1)
    assert read() == whole


def test_an_old_win_after_a_policys_failure_is_scored_again(export, evaluation):
    folder = evaluation({"pooled": 15, "none": 8}, fields=lambda n: {"policy_error": n in (8, 9)}, version=1)
    done = export(folder, "a.csv")
    made = {each.table: pd.read_csv(each.file) for each in done.files}
    assert made["matches"].loc[8, ["outcome", "achieved"]].tolist() == ["policy_failed", False]
    assert made["policies"].loc[0, ["achieved", "win", "policy_failed"]].tolist() == [13, 13, 2]
    assert (made["differences"]["difference"][0], made["maps"]["achieved"][0]) == (0.25, 13)
    assert "A policy failed in 4 of the 40 matches" in done.notices[1]


def test_a_single_series_is_one_sample(export, evaluation):
    path = (
        evaluation({"pooled": 10}, fields=lambda n: {"series": 1, "round": 1 + n}, version=1)
        / "evaluation.json"
    )
    path.write_text(path.read_text().replace('"reproducible"', '"unknown"'))
    made = {each.table: pd.read_csv(each.file) for each in export(path, "a.csv").files}
    for name in ("policies", "opponents", "maps"):
        assert made[name].loc[0, ["low", "high"]].tolist() == [0.0125, 0.9875]
