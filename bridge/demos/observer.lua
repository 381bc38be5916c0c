-- Added to a demo's game for its replay. It changes nothing, and prints the field for transcript.py to read.
-- It comes before every other gadget, so that it sees each frame as a bot does: before the game's rules act on it.
function gadget:GetInfo()
  return { name = "spring-cbr observer", license = "GPL-2.0-or-later", layer = -math.huge, enabled = true }
end

if not gadgetHandler:IsSyncedCode() then
  return
end

local replay = VFS.Include("spring_cbr_replay.lua")
local SPEED = 1000
local UNITS_PER_LINE = 40
local FRAMES_TO_CHECK = 240 -- after the game's end, for the players' checksums of it to arrive
local floor = math.floor
local ourAlly, otherAllies = nil, {}
local winners, endedIn

local function say(kind, fields)
  Spring.Echo(replay.mark .. " " .. kind .. " " .. table.concat(fields, " "))
end

-- Printing a number would round it, so these are its four bytes.
local function exactly(number)
  return table.concat({ VFS.PackF32(number):byte(1, 4) }, " ")
end

-- 2 if the ally team has the unit in sight, 1 if only on radar, and else 0.
local function view(unit, ally)
  local state = Spring.GetUnitLosState(unit, ally, true) or 0
  return state % 2 == 1 and 2 or state % 4 == 2 and 1 or 0
end

local function describe(unit)
  local health, full = Spring.GetUnitHealth(unit)
  local _, _, _, x, _, z = Spring.GetUnitPosition(unit, true)
  local theirView = 0
  for _, ally in ipairs(otherAllies) do
    theirView = math.max(theirView, view(unit, ally))
  end
  return table.concat({
    unit,
    Spring.GetUnitDefID(unit),
    Spring.GetUnitTeam(unit),
    health > 0 and math.ceil(100 * math.min(health / math.max(full, 1), 1)) or 0,
    select(3, Spring.GetUnitIsStunned(unit)) and 0 or 1,
    floor(x),
    floor(z),
    Spring.GetUnitNeutral(unit) and 1 or 0,
    view(unit, ourAlly),
    theirView,
  }, " ")
end

local function observe(kind, frame)
  local line = {}
  for _, unit in ipairs(Spring.GetAllUnits()) do
    line[#line + 1] = describe(unit)
    if #line == UNITS_PER_LINE then
      say("units", line)
      line = {}
    end
  end
  say("units", line)
  for _, team in ipairs(Spring.GetTeamList()) do
    local metal, _, _, metalIncome = Spring.GetTeamResources(team, "metal")
    local energy, _, _, energyIncome = Spring.GetTeamResources(team, "energy")
    say("resources", { team, exactly(metalIncome), exactly(energyIncome), exactly(metal), exactly(energy) })
  end
  say(kind, { frame })
end

function gadget:Initialize()
  for id, kind in ipairs(UnitDefs) do
    say("type", { id, floor(kind.metalCost), floor(kind.energyCost), floor(kind.health), kind.name })
  end
  local isListed = {}
  for _, team in ipairs(Spring.GetTeamList()) do
    if team ~= Spring.GetGaiaTeamID() then
      local _, _, _, _, faction, ally, income = Spring.GetTeamInfo(team, false)
      say("team", { team, ally, exactly(income - 1), faction })
      ourAlly = ourAlly or ally
      if ally ~= ourAlly and not isListed[ally] then
        isListed[ally] = true
        otherAllies[#otherAllies + 1] = ally
      end
    end
  end
  -- Without the last, the engine waits half a minute for spectators who joined the match late.
  Spring.SendCommands("setmaxspeed " .. SPEED, "setminspeed " .. SPEED, "forcestart")
end

function gadget:GameOver(allies)
  winners = winners or allies
end

function gadget:GameFrame(frame)
  if winners and not endedIn then
    endedIn = frame
    observe("last", frame)
    say("winners", winners)
  elseif not endedIn and frame % replay.interval == 0 and frame <= replay.lastFrame then
    observe("observation", frame)
  end
  if frame == replay.lastFrame + 1 or frame - FRAMES_TO_CHECK == endedIn then
    say("done", {})
  end
end
