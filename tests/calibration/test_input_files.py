import pytest

from casebase.calibration.input_files import format_grid, parse_grid, read_grid, read_weights
from casebase.domain.errors import UserError
from casebase.formats.settings import (
    GridSettings,
    Settings,
    SpringSettings,
    load_settings,
    save_settings,
)

GRID = "#GGG#\n#T.U#\n#.M.#\n#...#\n"
WEIGHTS = "0.25 0.5 0.25\n" * 4 + "1 2 0\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "typed.txt"
        path.write_bytes(text.encode())
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        GRID,
        GRID.lower(),
        GRID.rstrip(),
        GRID.replace("\n", "\r\n"),
        GRID.replace("\n", " \t\n\n  "),
        '"; my grid, as a spreadsheet saves it",,\n' + GRID,
        "\ufeff; my grid\n" + GRID,
        "\n".join(",".join(row) for row in GRID.split()),
    ],
)
def test_a_grid_reads_the_same_however_it_is_typed(saved, text):
    assert read_grid(saved(text)).rows == ("#...#", "#.M.#", "#T.U#", "#GGG#")


def test_a_written_grid_reads_back():
    grid = parse_grid(GRID, "sample")
    assert parse_grid(format_grid(grid, "title"), "copy") == grid


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n; note\n" + GRID.replace("M", "?"), r"line 5, column 3: unknown symbol '\?'"),
        (GRID.replace("#.M.#", "  #.x.#"), "line 3, column 5: unknown symbol 'x'"),
        (GRID.replace("M", ""), "line 3, column 5: this row has 4 cells, but others have 5"),
        (GRID.replace("GGG", "GGGGG"), "line 1, column 6: this row has 7 cells"),
        (GRID.replace("U#", "U."), "line 2, column 5: .* with a wall"),
        (GRID.replace("GGG", "G.G"), "line 1, column 3: .* goal row"),
        (GRID.replace("GGG", "###"), "line 1, .* no goal"),
        (GRID.replace("M", "G"), "line 3, column 3: .* first row"),
        (GRID.replace("...", "TMT"), "line 4, .* cannot start"),
        ("; nothing\n", "too short"),
    ],
)
def test_a_bad_grid_is_located(saved, text, message):
    with pytest.raises(UserError, match=message):
        read_grid(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        WEIGHTS,
        "# mine\r\n; too\r\n" + WEIGHTS.replace("\n", "  # a row\r\n\r\n"),
        WEIGHTS.replace("0.25", "1/4").replace("0.5", "5E-1"),
        *(WEIGHTS.replace(" ", divider) for divider in (",", ", ", " , ", ";", "\t")),
        *(WEIGHTS.replace(".", ",").replace(" ", divider) for divider in (" ", ";", "\t")),
        '"0,25","0,5","0,25"\n' * 4 + '"1","2","0"\n',
    ],
)
def test_weights_read_the_same_however_they_are_typed(saved, text):
    assert read_weights(saved(text)) == ((0.25, 0.5, 0.25),) * 4 + ((1, 2, 0),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WEIGHTS.replace("1 2", "1 two"), "line 5, column 3: 'two' is not a number"),
        (WEIGHTS.replace("1 2", "1 1/0"), "line 5, column 3: '1/0' is not a number"),
        (WEIGHTS.replace("1 2", "1 -2"), "line 5, column 3: -2 cannot be a weight"),
        (WEIGHTS.replace("1 2", "1 nan"), "line 5, column 3: nan cannot be a weight"),
        (WEIGHTS.replace("1 2", "1 2,000"), "line 5, column 3: .* two ways"),
        (WEIGHTS.replace("1 2", "1"), "line 5, column 4: this row has 2 weights"),
        (WEIGHTS.replace("1 2", "#N/A 2"), "line 5, column 1: '#N/A' is not a number"),
        (WEIGHTS + "1 1 1", "has 6 rows"),
        ("0 0 0\n" * 5, "all 0"),
    ],
)
def test_bad_weights_are_located(saved, text, message):
    with pytest.raises(UserError, match=message):
        read_weights(saved(text))


def test_settings_survive_saving(tmp_path):
    features = {"material": 2.0, "safety": 0.0, "footprint": 1e-7, "economy": 1.0, "unit_count": 0.25}
    settings = Settings(GridSettings(((1e-9, 2.0),) * 5, 0.5, 7), SpringSettings(features, 20, 2))
    save_settings(settings, tmp_path / "tuned.toml")
    assert load_settings(tmp_path / "tuned.toml") == settings
    assert [path.name for path in tmp_path.iterdir()] == ["tuned.toml"]


def test_what_settings_leave_out_is_the_papers(saved):
    settings = load_settings(saved("version = 1\r\n[spring.feature_weights]\r\neconomy = 3\r\n"))
    assert list(settings.spring.feature_weights.values()) == [1, 1, 1, 3, 0.5]
    assert (settings.spring.similar_games, settings.spring.best_games) == (50, 5)
    assert settings.grid.window_step == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no version"),
        ("version = 2", "Upgrade"),
        ("version = 1\n[grid", "not valid TOML"),
        ("version = 1\ngrid = 3", "got `int` - at `grid`"),
        ("version = 1\ngrid.window = 3", "unknown field `window`"),
        ("version = 1\ngrid.window_step = 0", ">= 0.001 - at `grid.window_step`"),
        ("version = 1\ngrid.k = 2.5", "Expected `int`.* at `grid.k`"),
        ("version = 1\ngrid.weights = [[1], [1]]", "length >= 5 - at `grid.weights`"),
        ("version = 1\ngrid.weights = [[0], [0], [0], [0], [0]]", "all 0"),
        ("version = 1\nspring.best_games = 51", "picked from"),
        ("version = 1\nspring.feature_weights.safety = -1", ">= 0.0 - at `spring.feature_weights.safety`"),
        ("version = 1\nspring.feature_weights.safety = inf", "<= .* at `spring.feature_weights.safety`"),
    ],
)
def test_bad_settings_are_explained(saved, text, message):
    with pytest.raises(UserError, match=message):
        load_settings(saved(text))
