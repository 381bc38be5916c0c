"""Any two players in the real engine."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

import spring_cbr
from bridge.content.lua import lua_file
from bridge.content.slagfront.archive import game_files
from casebase.domain.observations import Sight
from casebase.formats.recording.reader import load_recording
from tests.engine.test_other_content import game, odd_map, save

pytestmark = pytest.mark.engine

# Builds one mine after another, each at a place that the game's own generator picks.
MINER = b"""
local ids = {}
for id, definition in pairs(UnitDefs) do
  ids[definition.name] = id
end

function gadget:GameFrame(frame)
  for _, team in ipairs(Spring.GetTeamList()) do
    if frame % 300 == 5 and Spring.GetTeamLuaAI(team) == "Miner" then
      local commander = Spring.GetTeamUnitsByDefs(team, ids.commander)[1]
      local x, y, z = Spring.GetUnitPosition(commander)
      Spring.GiveOrderToUnit(commander, -ids.mine, { x + math.random(60, 160), y, z }, 0)
    end
  end
end
"""


@pytest.fixture(scope="module")
def two_factions(tmp_path_factory):
    """Its factions differ only by name. It has two Lua AIs, of which Sleeper does nothing."""
    files = game(
        "Two Factions",
        gamedata__sidedata=lua_file([{"name": name, "startunit": "commander"} for name in ("Red", "Blue")]),
        luaai=lua_file([{"name": "Miner"}, {"name": "Sleeper"}]),
        luarules__gadgets__miner=MINER,
    )
    return save(tmp_path_factory.mktemp("game") / "two.sdz", files)


def test_two_policies_play_one_match_and_both_are_recorded(cli, tmp_path):
    both = ("--opponent", "policy:pooled", "--opponent-goal", "lose", "--max-minutes", 6, "--team", 1)
    run = cli("play", *both, "--json", "--record", "a.cbr")
    cli("play", *both, "--record", "b.cbr")
    assert (tmp_path / "a.cbr").read_bytes() == (tmp_path / "b.cbr").read_bytes()
    result, recording = json.loads(run.stdout), load_recording(tmp_path / "a.cbr")
    assert (result["outcome"], result["reproducible"]) == ("win", True)
    assert [(seat.team, seat.goal, seat.faction) for seat in recording.seats] == [
        (1, "win", "slag"),
        (0, "lose", "slag"),
    ]
    assert "of a loss" in recording.theirs.decisions[0].reason == result["opponent_decisions"][0]["reason"]
    assert recording.builds.keys() == {"engine", "engine_name", "plugin", "game", "map"}

    seen, last = recording.observations, recording.last
    assert (seen[0].sight & (Sight.OURS | Sight.THEIRS)).tolist() == [
        1 + side for side in seen[0].units["side"]
    ]
    assert (seen.sight[seen.units["side"] == 0] & Sight.THEIRS).any()
    assert last.frames[0] >= result["frames"]
    commanders = last.units[recording.arena.is_commander[last.units["type"] - 1]]
    assert commanders["side"][commanders["health"] > 0].tolist() == [0]


def test_a_lua_ai_plays_in_lockstep_and_factions_are_as_told(two_factions, tmp_path):
    def play(**options):
        result = spring_cbr.play(
            policy="none", game=two_factions, max_minutes=1, record=tmp_path / "m.cbr", **options
        )
        return result, load_recording(tmp_path / "m.cbr")

    result, recording = play(opponent="miner")
    assert (result.outcome, result.reproducible, play(opponent="Miner")[0].digest) == (
        "timeout",
        True,
        result.digest,
    )
    assert [(seat.controller, seat.faction) for seat in recording.seats] == [
        ("aai", "red"),
        ("lua_ai", "red"),
    ]
    assert [seat.faction for seat in play(opponent_side="BLUE", team=1)[1].seats] == ["red", "blue"]
    with pytest.raises(spring_cbr.UserError, match="Use one of Red, Blue"):
        play(side="green")


@pytest.mark.debians_spring
def test_an_opponent_that_does_not_load_or_build_gives_no_result(two_factions, tmp_path):
    facts = {"shortName": "Hollow", "version": "1", "interfaceShortName": "C", "interfaceVersion": "0.1"}
    info = lua_file([{"key": key, "value": value} for key, value in facts.items()])
    save(tmp_path / "data", {"AI/Skirmish/Hollow/1/AIInfo.lua": info})
    for options, cause in [
        ({"opponent": "Hollow", "data_dirs": [tmp_path / "data"]}, "Hollow-1 not found"),
        ({"opponent": "CircuitAI"}, "error 201"),
        ({"opponent": "Sleeper", "game": two_factions}, "Sleeper, built nothing"),
    ]:
        result = spring_cbr.play(policy="none", **options)
        assert (result.outcome, cause in result.detail) == ("not_started", True), result.detail


def test_a_start_under_water_is_passed_over_or_gives_no_result(tmp_path):
    def flooded(name, starts):
        heights = [[-100.0] * 128 + [60.0] * 129]
        return save(tmp_path / f"{name}.sdz", odd_map(name, height=heights, starts=starts))

    wet, dry, drier = (300, 300), (1700, 1700), (1700, 300)
    assert (
        spring_cbr.play(policy="none", map=flooded("Two", [wet, dry]), max_minutes=1).outcome == "not_started"
    )
    assert (
        spring_cbr.play(policy="none", map=flooded("Three", [wet, dry, drier]), max_minutes=1).outcome
        == "timeout"
    )


def test_the_error_that_ended_the_rules_is_the_one_quoted(tmp_path):
    files = game(
        luarules__gadgets__a=b'Spring.Echo("Error: Failed to load: optional.lua")',
        luarules__gadgets__b=b'error("the true cause")',
    )
    assert "the true cause" in spring_cbr.play(policy="none", game=save(tmp_path / "noisy.sdz", files)).detail


def test_editing_a_game_under_the_same_name_plays_again(tmp_path):
    folder = save(tmp_path / "mine.sdd", game())

    def evaluate():
        return spring_cbr.evaluate(policies="none", game=folder, games=2, max_minutes=1, out=tmp_path / "out")

    first, rules = evaluate(), "luarules/gadgets/commanders.lua"
    (folder / rules).touch()
    assert evaluate().reused == 2
    times = (folder / rules).stat()
    (folder / rules).write_bytes(game_files()[rules].replace(b"START_STOCK = 1000", b"START_STOCK = 0100"))
    os.utime(folder / rules, ns=(times.st_atime_ns, times.st_mtime_ns))
    edited = evaluate()
    assert (edited.reused, edited.matches[0].digest != first.matches[0].digest) == (0, True)


def test_a_pause_longer_than_every_deadline_changes_nothing(tmp_path):
    (tmp_path / "paused.py").write_text(
        "import os, signal\nfrom bridge.match.runner import Callbacks, play_match\n"
        "from bridge.match.spec import Scenario, duel\nfrom bridge.match.watch import Deadlines\n"
        "callbacks = Callbacks(on_progress=lambda frame, _: frame == 1270 and os.kill(os.getpid(), signal.SIGSTOP))\n"
        "result = play_match(duel(0, Scenario(max_minutes=2)), None, callbacks, Deadlines(stalled_clock=3))\n"
        "print(result.outcome, result.reproducible, result.digest)"
    )
    with subprocess.Popen(
        [sys.executable, tmp_path / "paused.py"], stdout=subprocess.PIPE, text=True
    ) as match:
        os.waitpid(match.pid, os.WUNTRACED)
        time.sleep(4)
        match.send_signal(signal.SIGCONT)
        output = match.communicate(timeout=60)[0]
    assert output.split() == ["timeout", "True", spring_cbr.play(policy="none", max_minutes=2).digest]


def test_what_a_policy_prints_or_names_reaches_neither_the_json_nor_the_terminal(cli, tmp_path):
    (tmp_path / "loud.py").write_text(
        "import os\nfrom spring_cbr import Choice, Policy\nprint('importing')\nclass Loud(Policy):\n"
        "    def decide(self, situation):\n        print('thinking'); os.write(1, b'below Python')\n"
        "        return Choice({}, '\\x1b[2Jred\\nwin after 0:01')\n"
    )
    options = ("--policy", "loud:Loud", "--max-minutes", 0.1, "--json")
    played, judged = cli("play", *options, "--speed", "inf"), cli("evaluate", *options, "--games", 1)
    assert (json.loads(played.stdout)["outcome"], json.loads(judged.stdout)["games"]) == ("timeout", 1)
    assert "thinking" in played.stderr
    assert "\\x1b[2Jred\\nwin after" in played.stderr


def test_a_bonus_raises_the_opponents_income_and_nothing_is_learned_from_the_match(tmp_path, caplog):
    incomes = []
    for bonus in (0, 50):
        path = tmp_path / str(bonus) / "match.cbr"
        spring_cbr.play(policy="none", opponent_bonus=bonus, max_minutes=0.2, record=path)
        seen = spring_cbr.load_recording(path).observations().iloc[1]
        incomes.append(seen["enemy_energy_income"] / seen["own_energy_income"])
    assert incomes == pytest.approx([1, 1.5], rel=0.02)
    with pytest.raises(spring_cbr.UserError):
        spring_cbr.build(tmp_path / "50", tmp_path / "casebase")
    assert "handicap of +50%" in caplog.text


def test_an_evaluation_names_the_bonus_with_the_opponent(tmp_path):
    result = spring_cbr.evaluate(policies=["none"], games=2, opponent_bonus=50, max_minutes=0.2, out=tmp_path)
    assert {match.opponent for match in result.matches} == {"aai with a bonus of 50%"}


@pytest.mark.parametrize("command", [spring_cbr.rate, spring_cbr.train, spring_cbr.reproduce])
def test_what_learns_or_rates_refuses_a_bonus(command, tmp_path):
    with pytest.raises(spring_cbr.UserError, match="equal terms"):
        command(tmp_path / "folder", opponent_bonus=50)


@pytest.mark.parametrize("bonus", [-1, 1001, float("nan"), "half"])
def test_a_bonus_is_a_percentage(bonus):
    with pytest.raises(spring_cbr.UserError, match="bonus"):
        spring_cbr.play(opponent_bonus=bonus)
