"""Two against two from a lobby in the real engine, with the host as an idle player whose marks a gadget makes."""

import re
from pathlib import Path

import pytest

from bridge.lobby.files import lobby_files
from bridge.lobby.installation import install_files
from casebase.domain.recording import RESIGNED
from casebase.formats.recording.reader import load_recording
from tests.lobby.hosting import players_home, script, variant
from tests.lobby.running import serving
from tests.lobby.test_lobby_match import hosted

pytestmark = pytest.mark.engine

LAST_FRAME = 1000
# Team 0's tank would wait in the north-east. The host marks the north-west, and is kept short of metal.
RULES = f"""
local tank
local function create(name, x, z, team)
  return Spring.CreateUnit(name, x, Spring.GetGroundHeight(x, z), z, 0, team)
end
function gadget:GameFrame(frame)
  if frame == 20 then
    tank = create("bulldog", 2000, 700, 0)
    SET_UP
  elseif frame == 100 then
    Spring.MarkerAddPoint(1400, 0, 300, "here")
  elseif frame == 500 then
    Spring.Echo("tank at x " .. math.floor((Spring.GetUnitPosition(tank))))
    TURN
  elseif frame == {LAST_FRAME} then
    Spring.SendCommands("quitforce")
  end
end
"""


def play(command, plugin, folder, host_team, set_up, turn):
    """The engine's log, and the bots' recordings by team."""
    game = script(teams=4) | {"OnlyLocal": 1, "MODOPTIONS": {"minspeed": 20, "maxspeed": 20}}
    game["PLAYER0"] = {"Name": "Host", "Team": game.pop(f"AI{host_team}")["Team"]}
    with players_home() as box, serving(command, folder, "--policy", "none") as service:
        for team in {0, 1, 2, 3} - {host_team}:
            parameters = "PLANNED_ECONOMY:1 SQUAD_SHARE:1 ATTACK_MINUTE:20"
            game[f"AI{team}"]["OPTIONS"] = {
                "service": service.address,
                "wait_ms": -1,
                "parameters": parameters,
            }
        rules = RULES.replace("SET_UP", set_up).replace("TURN", turn)
        install_files(box.folder / ".spring", lobby_files(plugin) | variant(rules, referee=False))
        with hosted(box, game, folder / "match.txt"):
            pass
        recordings = {match["team"]: load_recording(Path(match["recording"])) for match in service.stop()}
    return (folder / "match.txt").read_text(errors="replace"), recordings


def tank_went_to_the_mark(log):
    return int(re.search(r"tank at x (\d+)", log)[1]) < 1700


def test_it_answers_its_allys_mark_and_shares_with_it(command, plugin, tmp_path):
    # Its store is far from overflowing, so the engine passes nothing on by itself.
    set_up = """create("motor_pool", 3500, 500, 0) Spring.SetUnitResourcing(tank, "umm", 200)
      Spring.SetTeamResource(0, "ms", 1e5) Spring.SetTeamResource(0, "m", 9e4) Spring.SetTeamResource(2, "m", 0)"""
    turn = """Spring.Echo("host has metal " .. math.floor((Spring.GetTeamResources(2, "metal"))))"""
    log, recordings = play(command, plugin, tmp_path, 2, set_up, turn)
    assert "<Host> Allies: AdaptiveAAI (team 0): On my way to your mark." in log
    assert tank_went_to_the_mark(log)
    assert int(re.search(r"host has metal (\d+)", log)[1]) > 500
    assert "Allies: AdaptiveAAI (team 1)" not in log
    assert [seat.name for seat in recordings[0].allies] == ["Host"]


def test_it_ignores_an_enemys_mark_and_resigns_once_its_ally_is_gone(command, plugin, tmp_path):
    set_up = """for i = 1, 16 do
        local unit = create("bulldog", 2860 + 25 * i, 1430, 1)
        Spring.GiveOrderToUnit(unit, CMD.FIRE_STATE, { 0 }, 0)
        Spring.SetUnitLosMask(unit, 0, 15) Spring.SetUnitLosState(unit, 0, 15)
      end"""
    turn = "for _, unit in ipairs(Spring.GetTeamUnits(2)) do Spring.DestroyUnit(unit) end"
    log, recordings = play(command, plugin, tmp_path, 1, set_up, turn)
    assert not tank_went_to_the_mark(log)
    assert "Allies: AdaptiveAAI (team 0)" not in log
    (frame,) = re.findall(r"\[f=(\d+)\] <Host> AdaptiveAAI \(team 0\): I resign", log)
    assert int(frame) > 500
    assert "The game ended in frame" in log
    assert (recordings[0].ending.outcome, recordings[0].ending.detail) == ("loss", RESIGNED)
    assert recordings[3].ending.outcome == "win"
