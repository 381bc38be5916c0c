"""What a game's maker can set and read, in the real engine."""

import json

import pytest

import spring_cbr
from bridge.content.lua import lua_file
from tests.engine.test_other_content import game, odd_map, save, starting_with

pytestmark = pytest.mark.engine


def test_units_lists_the_roles_and_a_file_overrules_them(cli, tmp_path):
    def listed(*more):
        return {
            each["type"]: each["role"] for each in json.loads(cli("units", "--json", *more).stdout)["units"]
        }

    (tmp_path / "roles.txt").write_text("jackal artillery\nsentry support\n")
    (tmp_path / "unfit.txt").write_text("sentry raider\n")
    plain = listed()
    assert (plain["jackal"], plain["sentry"]) == ("raider", "defence")
    assert listed("--roles", "roles.txt") == plain | {"jackal": "artillery", "sentry": "support"}
    assert "it is a building" in cli("play", "--roles", "unfit.txt", status=2).stderr
    cli("play", "--roles", "roles.txt", "--max-minutes", 0.6, "--record", "match.cbr")
    kinds = spring_cbr.load_recording(tmp_path / "match.cbr").stored.arena.unit_types
    assert {kind.name: kind.role for kind in kinds}["jackal"] == "artillery"


def test_units_lists_a_game_that_does_not_play(cli, tmp_path):
    run = cli("units", "--map", save(tmp_path / "sea.sdz", odd_map(height=-100.0)))
    assert "jackal" in run.stdout
    assert "built nothing" in run.stderr


def test_a_batch_takes_options_and_starts_and_keeps_its_logs(cli, tmp_path):
    files = starting_with('Spring.Echo("the mode is " .. Spring.GetModOptions().mode)')
    items = [{"key": "slow", "name": "Slow"}, {"key": "quick", "name": "Quick"}]
    files["modoptions.lua"] = lua_file(
        [{"key": "mode", "name": "Mode", "type": "list", "def": "slow", "items": items}]
    )
    batch = (
        "collect",
        "games",
        "--game",
        save(tmp_path / "game.sdz", files),
        "--games",
        1,
        "--max-minutes",
        0.6,
    )
    batch += ("--start", "3000,600", "--start", "600,3000", "--keep-log")
    assert "Use slow, quick" in cli(*batch, "--modoption", "mode=fast", status=2).stderr
    cli(*batch[:-1])
    assert not (tmp_path / "games/logs").exists()
    cli(*batch)
    cli(*batch, "--modoption", "mode=quick")
    logs = [path.read_text() for path in (tmp_path / "games/logs").iterdir()]
    assert sorted("the mode is quick" in log for log in logs) == [False, True]
    first = spring_cbr.load_recordings(tmp_path / "games").units().query("frame == 0 and type == 'commander'")
    assert set(zip(first["x"], first["z"], strict=True)) == {(3000, 600), (600, 3000)}


def test_a_first_faction_called_random_and_starts_off_the_map_are_passed_over(tmp_path):
    sides = [{"name": "Random", "startunit": "random"}, {"name": "Slag", "startunit": "commander"}]
    spring_cbr.play(
        policy="none",
        opponent_side="Random",
        game=save(tmp_path / "game.sdz", game(gamedata__sidedata=lua_file(sides))),
        map=save(tmp_path / "map.sdz", odd_map(starts=[(-50, 300), (400, 400), (9000, 9000), (1600, 1600)])),
        max_minutes=0.6,
        record=tmp_path / "match.cbr",
    )
    recording = spring_cbr.load_recording(tmp_path / "match.cbr")
    assert [seat.faction for seat in recording.stored.seats] == ["slag", "slag"]
    assert set(recording.units().query("frame == 0 and type == 'commander'")["x"]) == {400, 1600}
