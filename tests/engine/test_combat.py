"""The referee's count of damage and deaths, in a staged fight."""

import io

import pytest

from bridge.match.runner import play_match
from bridge.match.spec import Scenario, duel
from casebase import tables
from casebase.formats.recording.reader import parse_recording
from tests.engine.test_other_content import game, save

pytestmark = pytest.mark.engine

# The last blow comes after the minute of the rehearsal. Before it, the rules replace a call-in, as handlers do.
FIGHT = b"""
local jackal
function gadget:GameFrame(frame)
  local ours, theirs = Spring.GetTeamUnits(0), Spring.GetTeamUnits(1)
  if frame == 1 then
    gadget.commanders = { ours[1], theirs[1] }
  elseif frame == 1900 then
    jackal = Spring.CreateUnit("jackal", 100, 60, 100, 0, 1)
    Spring.AddUnitDamage(jackal, 10, 0, gadget.commanders[2])
    Spring.AddUnitDamage(jackal, 20, 5, gadget.commanders[1])
    Spring.AddUnitDamage(jackal, 30, 0, gadget.commanders[1])
    Spring.DestroyUnit(Spring.CreateUnit("jackal", 900, 60, 100, 0, 0), false, true)
    _G.UnitDamaged = function() end
  elseif frame == 1902 then
    _G.UnitDamaged = nil
    Script.UpdateCallIn("UnitDamaged")
    Spring.SetUnitHealth(gadget.commanders[1], 700)
    Spring.AddUnitDamage(gadget.commanders[1], 99999, 0, jackal)
  end
end
"""


def test_the_recording_tells_who_hurt_and_killed_whom(tmp_path):
    path = save(tmp_path / "game.sdz", game(luarules__gadgets__fight=FIGHT))
    play_match(duel(1, Scenario(str(path), max_minutes=2), team=1), stream := io.BytesIO())
    recording = parse_recording(stream.getvalue())
    deaths = tables.death_table(recording).fillna({"killer_side": "", "killer_type": ""})
    assert deaths[["frame", "side", "type", "commander", "killer_side", "killer_type"]][
        :2
    ].to_numpy().tolist() == [
        [1900, "enemy", "jackal", False, "", ""],
        [1902, "enemy", "commander", True, "own", "jackal"],
    ]
    combat = tables.combat_table(recording).set_index(["side", "type"])
    assert combat.loc[("own", "jackal"), ["kills", "damage"]].tolist() == [1, 700]
    assert combat.loc[("enemy", "commander"), ["lost", "kills", "damage"]].tolist() == [1, 0, 30]
    assert combat.loc[("own", "commander"), "damage"] == 0
