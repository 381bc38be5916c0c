"""A game's script may change a unit's type or side, or take it away, and AAI expects none of that."""

import pytest

import spring_cbr
from bridge.content.lua import lua_file
from bridge.content.slagfront.definitions import unit_definitions
from casebase.domain.parameters import UNTRAINED_PLANNER
from tests.engine.test_other_content import game, save

pytestmark = pytest.mark.engine

_MISCHIEF = b"""
function gadget:GetInfo() return { name = "mischief", enabled = true } end

local function anyOf(list) return list[math.random(#list)] end
local types = {}
for id, definition in ipairs(UnitDefs) do
  if definition.name ~= "commander" then types[#types + 1] = id end
end

local function create(team, near)
  local x, y, z = Spring.GetUnitPosition(near)
  Spring.CreateUnit(anyOf(types), x + math.random(-200, 200), y, z + math.random(-200, 200), 0, team)
end

function gadget:GameFrame(frame)
  if frame < 300 or frame % 10 ~= 0 then return end
  local unit = anyOf(Spring.GetAllUnits())
  local team, deed = Spring.GetUnitTeam(unit), math.random(6)
  if deed > 4 or UnitDefs[Spring.GetUnitDefID(unit)].name == "commander" then
    create(team, unit)
  elseif deed == 1 then
    create(team, unit)
    Spring.DestroyUnit(unit, false, true)
  elseif deed == 2 then
    Spring.TransferUnit(unit, 1 - team, frame % 20 == 0)
  elseif deed == 3 then
    Spring.DestroyUnit(unit, false, false, anyOf(Spring.GetTeamUnits(1 - team)))
  end
end

function gadget:UnitCreated(unit, unitDefID)
  if UnitDefs[unitDefID].name ~= "commander" then return end
  Spring.SetUnitMaxHealth(unit, 1e7)
  Spring.SetUnitHealth(unit, 1e7)
end
"""


@pytest.fixture(scope="module")
def restless_game(tmp_path_factory):
    """It also has units that fit none of AAI's categories, or two of them."""
    units = unit_definitions()
    builders = {key: units["mason"][key] for key in ("builder", "workertime", "builddistance")}
    odd = {
        "statue": {key: value for key, value in units["depot"].items() if "storage" not in key},
        "surveyor": units["runner"] | builders | {"buildoptions": ["radar"]},
        "caravan": units["mason"] | {"buildoptions": ["jackal"]},
        "stray": units["sentry"],
    }
    units["mason"]["buildoptions"] += ["statue"]
    units["bot_lab"]["buildoptions"] += ["surveyor", "caravan"]
    files = game(units__all=lua_file(units | odd), luarules__gadgets__mischief=_MISCHIEF)
    return save(tmp_path_factory.mktemp("restless") / "game.sdz", files)


@pytest.mark.parametrize("seed", range(3))
def test_units_that_morph_change_sides_or_vanish_crash_neither_player(restless_game, tmp_path, seed):
    record = tmp_path / "match.cbr"
    result = spring_cbr.play(
        game=restless_game, policy=UNTRAINED_PLANNER, seed=seed, max_minutes=4, record=record
    )
    assert result.outcome == "timeout", result.detail
    units = spring_cbr.load_recording(record).units()
    assert {"statue", "surveyor", "caravan", "stray"} <= set(units["type"])
    assert (units.groupby("unit")["side"].nunique() == 2).sum() > 10
