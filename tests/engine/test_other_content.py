"""Users' games and maps, as small archives made from the bundled ones."""

import codecs
import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from bridge.content.bundled import zipped
from bridge.content.lua import lua_file
from bridge.content.map_archive import smf
from bridge.content.slagfront.archive import game_files
from bridge.content.slagfront.definitions import unit_definitions
from bridge.engine.cache import cache_root
from bridge.match.runner import play_match
from bridge.match.spec import Scenario, duel

pytestmark = pytest.mark.engine

ROOT = Path(__file__).parents[2]
NASTY = "Wär; {x} \"q\" ]] 'z'\nnext"


def game(name="Other War", depend=("Spring Cursors",), **files):
    info = {"name": name, "shortname": "OW", "version": "v2.1", "modtype": 1, "depend": list(depend)}
    changed = {path.replace("__", "/") + ".lua": text for path, text in files.items()}
    merged = game_files() | {"modinfo.lua": lua_file(info)} | changed
    return {path: content for path, content in merged.items() if content is not None}


def renamed_units():
    """No unit keeps its name."""
    units = {
        f"x{name}": unit | {"buildoptions": [f"x{product}" for product in unit.get("buildoptions", [])]}
        for name, unit in unit_definitions().items()
    }
    rules = game_files()["luarules/gadgets/commanders.lua"].replace(b'"commander"', b'"xcommander"')
    return game(
        units__all=lua_file(units), luarules__gadgets__commanders=rules, gamedata__armordefs=b"return {}"
    )


def odd_map(name="Odd Land", size=(256, 256), height=60.0, metal=None, starts=((300, 300), (1700, 1700))):
    """It has no textures."""
    cells = (
        np.zeros((size[1] // 2, size[0] // 2), np.uint8)
        if metal is None
        else np.full((size[1] // 2, size[0] // 2), metal, np.uint8)
    )
    cells[14:16, 14:16] = cells[-16:-14, -16:-14] = 255
    teams = {team: {"startpos": {"x": x, "z": z}} for team, (x, z) in enumerate(starts)}
    info = {
        "name": name,
        "mapfile": "maps/odd.smf",
        "modtype": 3,
        "maxmetal": 2,
        "extractorradius": 60,
        "teams": teams,
    }
    heights = np.full((size[1] + 1, size[0] + 1), height)
    return {"mapinfo.lua": lua_file(info), "maps/odd.smf": smf(heights, cells, "absent.smt")}


def save(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".sdz":
        path.write_bytes(zipped(files))
    elif path.suffix == ".sd7":
        loose = save(path.with_name("loose"), files)
        subprocess.run(["7zr", "a", "-t7z", "-ms=off", path, "."], cwd=loose, check=True, capture_output=True)
    else:
        for name, content in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(content)
    return path


def play(**scenario):
    return play_match(
        duel(1, Scenario(**{key: str(value) for key, value in scenario.items()}, max_minutes=1.5))
    )


def listing(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_game_with_other_names_is_found_by_name_and_left_untouched(cli, tmp_path):
    data = tmp_path / "Spring däta"
    save(data / "games/war.sdd", renamed_units())
    save(tmp_path / "home/.spring/maps/odd.sdz", odd_map())
    before = listing(data)
    home = {"HOME": str(tmp_path / "home"), "SPRING_CBR_CACHE": str(cache_root())}
    where = ("--game", "other WAR", "--map", "odd land", "--data-dir", data, "--max-minutes", 2)
    result = json.loads(cli("play", "--policy", "none", *where, "--json", **home).stdout)
    assert (result["outcome"], result["units_built"] > 3) == ("timeout", True)
    assert listing(data) == before
    assert "no case base for the units of Other War v2.1" in cli("play", *where, status=2, **home).stderr
    assert (
        "closest: 'Other War v2.1'" in cli("play", "--game", "otter war", "--data-dir", data, status=2).stderr
    )


def test_an_sd7_map_plays_with_a_notice(cli, tmp_path):
    run = cli("play", "--map", save(tmp_path / "odd.sd7", odd_map()), "--max-minutes", 1)
    assert "not Odd Land" in run.stderr
    assert run.stdout.startswith("timeout")


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(lambda: game(NASTY), id="a name with semicolons, braces, quotes and a line break"),
        pytest.param(lambda: game(luarules__draw=b"error('old drawing code')"), id="broken drawing code"),
        pytest.param(lambda: game(luaintro__main=b"Spring.SetConfigInt('Water', 1)"), id="a meddling intro"),
    ],
)
def test_these_games_play(tmp_path, files):
    assert play(game=save(tmp_path / "game.sdz", files())).outcome == "timeout"


def starting_with(code):
    """A game that gives no start units if this Lua fails."""
    rules = game_files()["luarules/gadgets/commanders.lua"]
    return game(luarules__gadgets__commanders=code.encode() + b"\n" + rules)


@pytest.mark.debians_spring
def test_a_game_sees_the_engines_version_in_its_rules_and_its_definitions(tmp_path):
    check = """
        assert(tonumber(Engine.version) == 106 and Game.version == Engine.version)
        assert(Script.IsEngineMinVersion(104, 0, 1166) and Script.IsEngineMinVersion(106))
        assert(not Script.IsEngineMinVersion(106, 0, 1) and not Script.IsEngineMinVersion(107))
    """
    files = starting_with(check)
    files["gamedata/movedefs.lua"] = check.encode() + files["gamedata/movedefs.lua"]
    files["luarules/main.lua"] = codecs.BOM_UTF8 + files["luarules/main.lua"]
    result = play(game=save(tmp_path / "game.sdz", files))
    assert result.outcome == "timeout", result.detail


@pytest.mark.parametrize(
    ("options", "metal"),
    [(8, 3), (7, 3), (7, 2)],
    ids=["this engine's", "older team", "older team and ground"],
)
def test_a_game_gets_the_order_of_values_that_it_relies_on(tmp_path, options, metal):
    check = f"""
        local startMetal = select({options}, Spring.GetTeamInfo(0)).startmetal
        assert(type(select(8, Spring.GetTeamInfo(0))) == "table")
        assert({options} == 7 or select(7, Spring.GetTeamInfo(0)) == 1)
        assert(select({metal}, Spring.GetGroundInfo(240, 240)) > 400)
    """
    result = play(
        game=save(tmp_path / "game.sdz", starting_with(check)), map=save(tmp_path / "m.sdz", odd_map())
    )
    assert result.outcome == "timeout", result.detail


@pytest.mark.parametrize(
    "arguments",
    [
        pytest.param({"metal": 255}, id="all metal"),
        pytest.param(
            {"size": (512, 256), "starts": [(300 + 400 * n, 900) for n in range(9)]}, id="wide, nine starts"
        ),
        pytest.param({"size": (256, 512), "starts": []}, id="tall, no starts"),
    ],
)
def test_these_maps_play(tmp_path, arguments):
    result = play(map=save(tmp_path / "map.sdz", odd_map(**arguments)))
    assert result.outcome == "timeout", result.detail


@pytest.mark.parametrize(
    ("files", "detail"),
    [
        (lambda: game(depend=["Lost Content 3"]), "(?i)lost content 3"),
        (lambda: game(luarules__main=b"error('rules are broken')"), "rules are broken"),
        (lambda: game(gamedata__defs=b"error('defs are broken')"), "defs are broken"),
        (lambda: game(luarules__gadgets__commanders=None), "no start unit"),
        (
            lambda: game(
                luarules__gadgets__commanders=b"function gadget:GameFrame() Spring.GameOver({0}) end"
            ),
            "ended",
        ),
    ],
)
def test_a_broken_game_never_starts_and_says_why(tmp_path, files, detail):
    result = play(game=save(tmp_path / "game.sdz", files()))
    assert result.outcome == "not_started"
    assert re.search(detail, result.detail), result.detail


def test_a_map_without_land_never_starts_and_names_the_log(cli, tmp_path):
    sea = save(tmp_path / "sea.sdz", odd_map(height=-100.0))
    run = cli("play", "--policy", "none", "--map", sea, "--json", status=1)
    result = json.loads(run.stdout)
    assert result["outcome"] == "not_started"
    assert result["log"] in run.stderr
    assert "not_started" in cli("collect", "games", "--map", sea, status=2).stderr


def test_a_map_name_cannot_extend_the_start_script(cli, tmp_path):
    run = cli("play", "--map", save(tmp_path / "map.sdz", odd_map("a;IsHost=0")), status=2)
    assert "Rename it" in run.stderr


def test_aais_configuration_is_taken_from_a_file_and_checked(cli, tmp_path):
    (tmp_path / "good.cfg").write_text("SIDES 1\nSTART_UNITS COMMANDER\nMAX_SCOUTS 9\n")
    (tmp_path / "bad.cfg").write_text("SIDES 1\nSTART_UNITS king\n")
    run = cli(
        "play",
        "--policy",
        "examples.counter:Counter",
        "--aai-config",
        "good.cfg",
        "--max-minutes",
        1,
        "--json",
        PYTHONPATH=str(ROOT),
    )
    assert json.loads(run.stdout)["decisions"][0]["parameters"]["MAX_SCOUTS"] == 9
    assert "among them 'commander'" in cli("play", "--aai-config", "bad.cfg", status=1).stderr
