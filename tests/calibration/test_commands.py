import csv
import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bridge.cli.app import app
from bridge.content.folders import GRID_FILES
from casebase.calibration.grid import Grid
from casebase.calibration.input_files import format_grid, read_grid
from casebase.domain.errors import UserError
from casebase.formats.settings import load_settings


@pytest.fixture(autouse=True)
def _folder_with_a_short_grid(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = read_grid(GRID_FILES[2]).rows
    Path("short.txt").write_text(format_grid(Grid((*rows[:50], rows[-1])), "short"))


def run(arguments):
    result = CliRunner().invoke(app, arguments.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def short_rows(arguments=""):
    return json.loads(run(f"grid --grid short.txt --repetitions 4 --json {arguments}"))["rows"]


def test_the_table_stands_beside_the_published_one_and_nothing_is_written():
    text = run("grid --repetitions 2")
    assert "[0.40 (0.34)]" in text
    assert "Confidence that situated CBR leads in transfer" in text
    assert "[94%]" in text
    assert [path.name for path in Path().iterdir()] == ["short.txt"]


def test_json_csv_and_figure_agree():
    rows = json.loads(run("grid --repetitions 1 --json --out new/results"))["rows"]
    assert len(rows) == 11
    assert (rows[-1]["train"], rows[-1]["test"], rows[-1]["walkers"]) == (3, 2, 50)
    with Path("new/results/grid-rows.csv").open() as file:
        for saved, row in zip(csv.DictReader(file), rows, strict=True):
            for method in ("straightforward", "situated", "knn", "knn_fixed", "vote", "published_knn"):
                assert float(saved[method]) == pytest.approx(row[method], abs=1e-4)
    assert Path("new/results/grid-study.png").read_bytes().startswith(b"\x89PNG")


def test_the_studys_files_replace_their_own_kind_only():
    command = "grid --grid short.txt --repetitions 1 --random-grids 2 --out study"
    assert run(command) == run(command)
    for path in list(Path("study").glob("grid-*")):
        path.write_text("mine")
        with pytest.raises(UserError, match=f"{path.name} exists and is not"):
            run(command)
        assert path.read_text() == "mine"
        path.unlink()


def test_the_seed_decides_the_results():
    assert short_rows("--seed 1") == short_rows("--seed 1") != short_rows("--seed 2")


def test_an_own_grid_has_three_rows_and_no_published_values():
    rows = short_rows()
    assert [row["walkers"] for row in rows] == [2, 10, 50]
    assert "published_knn" not in rows[0]


def test_equal_weights_make_situated_cbr_straightforward():
    Path("flat.txt").write_text(("3 " * 12 + "\n") * 5)
    assert any(row["situated"] != row["straightforward"] for row in short_rows())
    assert all(row["situated"] == row["straightforward"] for row in short_rows("--weights flat.txt"))


def test_random_grids_are_reported():
    assert "On 2 random grids" in run("grid --grid short.txt --repetitions 1 --random-grids 2")


def test_settings_change_situated_cbr_and_fixed_knn_but_not_the_controls():
    Path("wide.toml").write_text("version = 1\n[grid]\nwindow_step = 50\nk = 1\n")
    changed, default = short_rows("--settings wide.toml")[-1], short_rows()[-1]
    assert {
        key for key in ("straightforward", "situated", "knn", "knn_fixed") if changed[key] != default[key]
    } == {"situated", "knn_fixed"}


def test_calibrate_writes_what_it_found_and_keeps_the_spring_section():
    Path("tuned.toml").write_text("version = 1\n[spring]\nbest_games = 2\n")
    found = json.loads(run("calibrate --repetitions 8 --candidates 4 --out tuned.toml --json"))
    assert all(search["gain"] > 0 for search in found["searches"].values())
    settings = load_settings(Path("tuned.toml"))
    assert json.loads(json.dumps(asdict(settings.grid))) == found["settings"]
    assert settings.grid.weights is not None
    assert settings.spring.best_games == 2
    assert short_rows("--settings tuned.toml")[0]["fixed_k"] == found["settings"]["k"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("grid --grid short.txt --grid narrow.txt", "grid 2 is 3 cells wide"),
        ("calibrate --grid short.txt --grid narrow.txt", "grid 2 is 3 cells wide"),
        ("grid --weights three.txt", "3 columns, but the grids are 12"),
        ("grid --grid narrow.txt --weights three.txt --random-grids 2", "Drop --random-grids"),
        ("grid --out short.txt", "Name another folder"),
        ("calibrate --out short.txt", "will not write short.txt"),
        ("calibrate --out absent/tuned.toml", "does not exist"),
    ],
)
def test_mistakes_are_explained_and_cost_no_file(arguments, message):
    Path("narrow.txt").write_text("#G#\n#.#\n")
    Path("three.txt").write_text("1 1 1\n" * 5)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(UserError, match=message):
        run(arguments)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_commands_and_settings_import_without_numpy():
    code = "import sys, bridge.cli.calibration, casebase.formats.settings; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])
