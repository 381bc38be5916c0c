-- Sets a scene for team 0. The enemy only stands still, so that nothing but the strategy decides what happens.
-- A place is a `depth` from our start (0) to the enemy's (1), and so many elmos `aside`.
local SECOND, TOUGH = 30, 200000
local cues, dummies, latest, scene = {}, {}, {}, {}
local extraIncome = {}
local scenes = {} -- luacheck: ignore 241; stage.py appends them

local function at(second, action)
  local frame = math.floor(second * SECOND) + 1
  cues[frame] = cues[frame] or {}
  table.insert(cues[frame], action)
end

local function place(depth, aside)
  local x, _, z = Spring.GetTeamStartPosition(0)
  local farX, _, farZ = Spring.GetTeamStartPosition(1)
  local east, south = farX - x, farZ - z
  local turn = aside / math.sqrt(east * east + south * south)
  x, z = x + depth * east - turn * south, z + depth * south + turn * east
  return x, Spring.GetGroundHeight(x, z), z
end

local function makeDummy(unit, isTough)
  dummies[#dummies + 1] = unit
  Spring.MoveCtrl.Enable(unit)
  if isTough then
    Spring.SetUnitMaxHealth(unit, TOUGH)
    Spring.SetUnitHealth(unit, TOUGH)
  end
end

-- In rows of four, or in one place at intervals of `every` seconds, or `close` to our unit that was given last.
-- An enemy neither moves nor fires, and a `tough` one outlasts the match.
function scene.give(gift)
  for index = 0, gift.count - 1 do
    at(gift.second + index * gift.every, function()
      local step = gift.every > 0 and 0 or gift.spacing
      local x, y, z = place(gift.depth, gift.aside + index % 4 * step)
      if gift.close then
        x, y, z = Spring.GetUnitPosition(latest[0])
        x = x + 100
      end
      local unit = Spring.CreateUnit(gift.type, x, y, z + math.floor(index / 4) * step, 0, gift.team)
      latest[gift.team] = unit
      if gift.team == 1 then makeDummy(unit, gift.tough) end
    end)
  end
end

-- The enemy that was given last harms our unit that was given last.
function scene.strike(blow)
  at(blow.second, function() Spring.AddUnitDamage(latest[0], blow.damage, 0, latest[1]) end)
end

function scene.wreck(heap)
  at(0, function() Spring.CreateFeature("heap", place(heap.depth, heap.aside)) end)
end

-- Nothing can be built so near to our start.
function scene.pave(ground)
  local homeX, _, homeZ = place(0, 0)
  for x = 0, Game.mapSizeX - 1, 16 do
    for z = 0, Game.mapSizeZ - 1, 16 do
      if (x - homeX) ^ 2 + (z - homeZ) ^ 2 < ground.radius ^ 2 then
        Spring.SetSquareBuildingMask(x / 16, z / 16, 0)
      end
    end
  end
end

function scene.reveal()
  at(0, function() Spring.SetGlobalLos(0, true) end)
end

function scene.pay(income)
  extraIncome = income
end

function scene.flag(flag)
  scene[flag.name] = true
end

function gadget:UnitCreated(unit, unitDefID, team)
  local definition = UnitDefs[unitDefID]
  if definition.isBuilder and (team == 1 or scene[definition.isFactory and "barren" or "idle"]) then
    Spring.SetUnitBuildSpeed(unit, 0)
  end
  if team == 1 and definition.isBuilder and not definition.isFactory then makeDummy(unit, true) end
end

function gadget:GameFrame(frame)
  for _, action in ipairs(cues[frame] or {}) do
    action()
  end
  if frame % SECOND ~= 1 then return end
  for _, unit in ipairs(dummies) do
    Spring.SetUnitWeaponState(unit, 1, "reloadState", frame + 60 * SECOND)
  end
  for resource, amount in pairs(extraIncome) do
    Spring.AddTeamResource(0, resource, amount)
  end
end

-- The match's seed chooses the scene. It is not known before the start.
function gadget:GameStart()
  local setUp = scenes[tonumber(Spring.GetModOptions().cbr_seed)]
  if not setUp then return end
  setUp()
  for _, unit in ipairs(Spring.GetAllUnits()) do
    gadget:UnitCreated(unit, Spring.GetUnitDefID(unit), Spring.GetUnitTeam(unit))
  end
end
