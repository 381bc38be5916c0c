-- Stages fights between team 1 and the neutral team, several at a time. The script fills in the capitals.
function gadget:GetInfo()
  return { name = "staged fights", layer = 1000, enabled = true }
end

if not gadgetHandler:IsSyncedCode() then return end

local fights, stages, longest = FIGHTS, STAGES, LONGEST
local teams = { [0] = 1, Spring.GetGaiaTeamID() }
local running, begun = {}, 0

local function begin(number, stage, frame)
  local units, placed = { [0] = {}, {} }, { [0] = 0, 0 }
  for _, troop in ipairs(fights[number]) do
    local side, kind, count = troop[1], troop[2], troop[3]
    for _ = 1, count do
      local row, place = math.floor(placed[side] / 8), placed[side] % 8
      local x = stage[1] + (2 * side - 1) * (400 + 56 * row)
      local z = stage[2] + 56 * math.ceil(place / 2) * (place % 2 == 0 and 1 or -1)
      local unit = Spring.CreateUnit(UnitDefs[kind].name, x, Spring.GetGroundHeight(x, z), z, 1 + 2 * side, teams[side])
      if not unit then return { units = units } end -- the game's limit is reached, so this fight does not count
      Spring.SetUnitNeutral(unit, false)
      Spring.GiveOrderToUnit(unit, CMD.FIRE_STATE, { 2 }, {})
      units[side][unit], placed[side] = UnitDefs[kind].metalCost, placed[side] + 1
    end
  end
  return { number = number, units = units, ends = frame + longest }
end

-- The share of a side's worth that is left, and one of its units.
local function left(units)
  local all, now, survivor = 0, 0
  for unit, cost in pairs(units) do
    all = all + cost
    if Spring.GetUnitIsDead(unit) == false then
      local health, full = Spring.GetUnitHealth(unit)
      now, survivor = now + cost * health / full, unit
    end
  end
  return now / all, survivor
end

local function clear(fight, stage)
  for side = 0, 1 do
    for unit in pairs(fight.units[side]) do
      if Spring.GetUnitIsDead(unit) == false then Spring.DestroyUnit(unit, false, true) end
    end
  end
  for _, wreck in ipairs(Spring.GetFeaturesInCylinder(stage[1], stage[2], 800)) do Spring.DestroyFeature(wreck) end
end

local function goesOn(fight, frame)
  if not fight.number then return false end
  local shares, survivors = {}, {}
  for side = 0, 1 do shares[side], survivors[side] = left(fight.units[side]) end
  if not (survivors[0] and survivors[1]) or frame > fight.ends then
    Spring.Echo(string.format("staged %d %f %f", fight.number, shares[0], shares[1]))
    return false
  end
  for side = 0, 1 do
    for unit in pairs(fight.units[side]) do
      if Spring.GetUnitIsDead(unit) == false and #Spring.GetCommandQueue(unit, 1) == 0 then
        Spring.GiveOrderToUnit(unit, CMD.FIGHT, { Spring.GetUnitPosition(survivors[1 - side]) }, {})
      end
    end
  end
  return true
end

-- A game is played only if the bot gets something built in its first minute.
local START = 1830

function gadget:AllowUnitCreation() return Spring.GetGameFrame() < START end

function gadget:GameFrame(frame)
  if frame == 30 then
    local lines = {}
    for number, fight in ipairs(fights) do
      lines[number] = number
      for _, troop in ipairs(fight) do lines[number] = lines[number] .. " " .. table.concat(troop, " ") end
    end
    Spring.SetGameRulesParam("staged_fights", table.concat(lines, "\n"))
  elseif frame == START then
    -- The players' own units must take no part, but a team without any would have lost.
    for _, unit in ipairs(Spring.GetAllUnits()) do
      Spring.SetUnitNeutral(unit, true)
      Spring.SetUnitArmored(unit, true, 0)
      Spring.MoveCtrl.Enable(unit)
      Spring.MoveCtrl.SetPosition(unit, 40, 3000, 40)
    end
  end
  if frame <= START or frame % 30 ~= 0 then return end
  for side = 0, 1 do
    Spring.SetGlobalLos(select(6, Spring.GetTeamInfo(teams[side])), true)
    Spring.SetTeamResource(teams[side], "es", 1e5)
    Spring.SetTeamResource(teams[side], "e", 1e5)
  end
  for place, stage in ipairs(stages) do
    if running[place] and not goesOn(running[place], frame) then
      clear(running[place], stage)
      running[place] = nil
    elseif not running[place] and begun < #fights then
      begun = begun + 1
      clear({ units = { [0] = {}, {} } }, stage)
      running[place] = begin(begun, stage, frame)
    end
  end
  if begun == #fights and not next(running) then Spring.KillTeam(1) Spring.GameOver({ 0 }) end
end
