-- One script for every unit. It has no animation threads, which keeps a frame cheap.
local BODY, TOP, MUZZLE = 1, 2, 3
local Y_AXIS = 2
local UnitScript = Spring.UnitScript

local function muzzle()
  return MUZZLE
end

local function body()
  return BODY
end

function gadget:UnitCreated(unit, unitDefID)
  local definition = UnitDefs[unitDefID]
  local turnsTop = not definition.canFly
  UnitScript.CreateScript(unit, {
    QueryWeapon = muzzle,
    AimFromWeapon = muzzle,
    QueryNanoPiece = muzzle,
    QueryBuildInfo = body,
    AimWeapon = function(weapon, heading)
      if turnsTop then
        UnitScript.Turn(TOP, Y_AXIS, heading)
      end
      Spring.SetUnitWeaponState(unit, weapon, "aimReady", 1)
    end,
    Killed = function()
      UnitScript.SetDeathScriptFinished(0)
    end,
  })
  if definition.isBuilder then
    UnitScript.CallAsUnit(unit, function()
      UnitScript.SetUnitValue(COB.INBUILDSTANCE, 1)
      if definition.isFactory then
        UnitScript.SetUnitValue(COB.YARD_OPEN, 1)
        UnitScript.SetUnitValue(COB.BUGGER_OFF, 1)
      end
    end)
  end
end
