-- A scene in which only steering decides what team 0 does. Its army is given to it, one tank every five seconds.
-- Team 1 plays for half a minute, and then stands still behind towers that look strong but never fire.
local SECOND, MINUTE = 30, 1800
local TANKS, TOUGH = 16, 200000
local FREEZE, INTRUSION = 30 * SECOND, 5 * MINUTE
local commanders, dummies = {}, {}

local function placeNear(unit, name, team, east, south)
  local x, _, z = Spring.GetUnitPosition(unit)
  return Spring.CreateUnit(name, x + east, Spring.GetGroundHeight(x + east, z + south), z + south, 0, team)
end

local function makeDummy(unit)
  dummies[#dummies + 1] = unit
  Spring.MoveCtrl.Enable(unit)
  Spring.SetUnitMaxHealth(unit, TOUGH)
  Spring.SetUnitHealth(unit, TOUGH)
end

function gadget:UnitCreated(unit, unitDefID, team)
  local name = UnitDefs[unitDefID].name
  if name == "commander" then
    commanders[team] = unit
  elseif UnitDefs[unitDefID].isBuilder then
    Spring.SetUnitBuildSpeed(unit, 0)
  end
end

function gadget:GameFrame(frame)
  if frame == 1 then
    placeNear(commanders[0], "mason", 0, 0, 100) -- the leash is slack while the commander is the only builder
  elseif frame == FREEZE then
    Spring.SetGlobalLos(0, true)
    Spring.SetUnitBuildSpeed(commanders[1], 0)
    makeDummy(commanders[1])
    for tower = 0, 3 do
      makeDummy(placeNear(commanders[1], "bastion", 1, 60 + 60 * tower, -240 + 60 * tower))
    end
  elseif frame == INTRUSION then
    makeDummy(placeNear(commanders[0], "rhino", 1, 0, 600))
  elseif frame > FREEZE and frame <= FREEZE + TANKS * 5 * SECOND and frame % (5 * SECOND) == 0 then
    local x, _, z = Spring.GetTeamStartPosition(0)
    Spring.CreateUnit("bulldog", x - 150, Spring.GetGroundHeight(x - 150, z), z, 0, 0)
  end
  for _, unit in ipairs(dummies) do
    Spring.SetUnitWeaponState(unit, 1, "reloadState", frame + MINUTE)
  end
end
