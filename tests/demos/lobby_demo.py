"""Hosts a lobby's match that `serve` records, and that leaves a demo."""

import shutil
from pathlib import Path

from bridge.engine.sandbox import sandbox
from bridge.lobby.files import lobby_files
from bridge.lobby.installation import install_files
from tests.lobby.hosting import variant
from tests.lobby.running import serving
from tests.lobby.test_lobby_match import hosted, two_bots

LAST_FRAME = 30 * 60
# Within a minute the sides see and hurt each other, a unit is neutral, and team 1 loses. In every frame the rules
# move a unit, which an observer that came after them would see too late.
RULES = f"""
local probe
function gadget:GameFrame(frame)
  if frame == 200 then
    local y = Spring.GetGroundHeight(2800, 2000)
    Spring.CreateUnit("radar", 2800, y, 2000, 0, 0)
    Spring.CreateUnit("bulldog", 2800, y, 2200, 0, 0)
    Spring.CreateUnit("reactor", 2800, y, 2400, 0, 1)
    Spring.CreateUnit("depot", 1500, y, 2900, 0, 1)
    Spring.SetUnitNeutral(Spring.CreateUnit("depot", 900, y, 300, 0, 1), true)
    probe = Spring.CreateUnit("depot", 300, y, 300, 0, Spring.GetGaiaTeamID())
  elseif frame == {LAST_FRAME} then
    Spring.KillTeam(1)
  elseif frame == {LAST_FRAME + 100} then
    Spring.SendCommands("quitforce")
  end
  if probe then Spring.SetUnitPosition(probe, 300 + frame % 7 * 16, 300) end
end
"""


def install_game(folder, rules=RULES):
    for name, content in variant(rules).items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_bytes(content)


def host_match(command, plugin, folder):
    """A bot against an idle person. Returns the demo, and the bot's recording. The game is in `folder`/spring."""
    install_game(folder / "spring")
    with sandbox([folder / "spring"]) as box, serving(command, folder, "--policy", "none") as service:
        install_files(box.folder / ".spring", lobby_files(plugin))
        game = two_bots(service.address) | {
            "GameType": "Variant 1",
            "MODOPTIONS": {"minspeed": 20, "maxspeed": 20},
        }
        game["AI0"]["OPTIONS"]["wait_ms"] = -1
        game["PLAYER0"] = {"Name": "Host", "Team": game.pop("AI1")["Team"]}
        with hosted(box, game, folder / "match.txt"):
            pass
        (ours,) = service.stop()
        (demo,) = box.folder.glob("demos/*.sdfz")
        return Path(shutil.copy(demo, folder / "match.sdfz")), Path(ours["recording"])
