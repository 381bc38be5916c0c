-- The overlay's gadget. It gives the bots' orders and gifts in lockstep, tells the recorder what the enemy sees, keeps
-- the time limit, counts damage and deaths, and reports the game's end.
function gadget:GetInfo()
  return { name = "spring-cbr referee", license = "GPL-2.0-or-later", layer = -1000, enabled = true }
end

if not gadgetHandler:IsSyncedCode() then
  return
end

-- A bot's message is a tag and then floats.
local TAG_LENGTH = 4
local ORDER_TAG = "CBR1" -- unit, command, options, parameters...
local SIGHT_TAG = "CBRS" -- frame, number of ally teams, ally teams..., units...
local RESEED_TAG = "CBRR" -- the seed of a continuation
local END_TAG = "CBRE" -- nothing; the time limit comes forward to now
local GIFT_TAG = "CBRG" -- the receiving team, 1 for metal or 0 for energy, the amount
local GetUnitLosState, AreTeamsAllied = Spring.GetUnitLosState, Spring.AreTeamsAllied
local ENDED, CUT_SHORT = 1, 2
local options = Spring.GetModOptions()
local lastFrame = tonumber(options.cbr_last_frame) or math.huge
local orders, gifts = {}, {}
local reported = false

local GetUnitHealth = Spring.GetUnitHealth
local NEUTRAL_TEAM = Spring.GetGaiaTeamID()
local tally = {} -- lines, which bridge/engine/log.py reads
local harm = {} -- by the attacker's team, then its type, then the victim's type
local globals = getfenv(0)
local UpdateCallIn = globals.Script.UpdateCallIn
local listeners = {}

local function within(outer, key)
  outer[key] = outer[key] or {}
  return outer[key]
end

local counters = {
  UnitDamaged = function(unit, kind, team, damage, paralyzer, _, _, _, attackerKind, attackerTeam)
    if attackerKind and team ~= NEUTRAL_TEAM and not paralyzer and not AreTeamsAllied(attackerTeam, team) then
      local health = GetUnitHealth(unit) or 0
      damage = health < 0 and damage + health or damage
      if damage > 0 then
        local done = within(within(harm, attackerTeam), attackerKind)
        done[kind] = (done[kind] or 0) + damage
      end
    end
  end,
  UnitDestroyed = function(unit, kind, team, _, killerKind, killerTeam)
    local built = math.floor(100 * (select(5, GetUnitHealth(unit)) or 1))
    local facts = { Spring.GetGameFrame(), unit, kind, team, built, killerKind or 0, killerTeam or NEUTRAL_TEAM }
    tally[#tally + 1] = "death " .. table.concat(facts, " ")
  end,
}

-- Ahead of the game's gadget handler, because handlers reorder these call-ins' values or leave them out.
local function listen(name)
  local games, count = globals[name], counters[name]
  if games and games == listeners[name] then
    return
  end
  listeners[name] = not games and count or function(...)
    count(...)
    return games(...)
  end
  globals[name] = listeners[name]
  UpdateCallIn(name)
end

-- A handler may put its own function back at any time, and some do so in every frame.
function globals.Script.UpdateCallIn(name)
  if counters[name] then
    listen(name)
  end
  return UpdateCallIn(name)
end

local function publishTally()
  for team, byKind in pairs(harm) do
    for kind, done in pairs(byKind) do
      for victim, damage in pairs(done) do
        tally[#tally + 1] = string.format("harm %d %d %d %d", team, kind, victim, damage + 0.5)
      end
    end
  end
  -- Unlike Spring.Echo, this does not reach the screen.
  globals.print("\n[spring-cbr] tally " .. table.concat(tally, "\n[spring-cbr] tally "))
end

local function report(state, winner)
  if reported then
    return
  end
  reported = true
  publishTally()
  Spring.SetGameRulesParam("spring_cbr_winner", winner or -1)
  Spring.SetGameRulesParam("spring_cbr_ended", state)
  local result = state == CUT_SHORT and "timeout" or winner and ("winner " .. winner) or "draw"
  Spring.Echo("[spring-cbr] result: frame " .. Spring.GetGameFrame() .. " " .. result)
  if state == CUT_SHORT then
    Spring.Echo("The time limit is reached, and the match ends undecided.")
  end
  if options.cbr_quit then
    Spring.SendCommands("quitforce")
  end
end

local function fieldsOf(message)
  return VFS.UnpackF32(message, TAG_LENGTH + 1, (#message - TAG_LENGTH) / 4)
end

-- One letter for each unit: "n" if none of the ally teams notices it, "r" for radar alone, "s" for sight.
-- The answer is a rules parameter, because not every game's gadget handler passes a return value on.
local function publishSight(fields)
  local lastAlly = 2 + fields[2]
  local letters = {}
  for i = lastAlly + 1, #fields do
    local letter = "n"
    for ally = 3, lastAlly do
      local state = GetUnitLosState(fields[i], fields[ally], true) or 0
      if state % 2 == 1 then
        letter = "s"
        break
      elseif state % 4 == 2 then
        letter = "r"
      end
    end
    letters[i - lastAlly] = letter
  end
  Spring.SetGameRulesParam("spring_cbr_sight", table.concat(letters))
  Spring.SetGameRulesParam("spring_cbr_sight_frame", fields[1])
end

function gadget:Initialize()
  Spring.SetGameRulesParam("spring_cbr_referee", 1)
  Spring.Echo("[spring-cbr] referee ready")
end

function gadget:GameStart()
  if options.cbr_seed then
    math.randomseed(tonumber(options.cbr_seed))
  end
end

function gadget:RecvSkirmishAIMessage(team, message)
  local tag = message:sub(1, TAG_LENGTH)
  if tag == ORDER_TAG then
    orders[#orders + 1] = { team, fieldsOf(message) }
  elseif tag == GIFT_TAG then
    gifts[#gifts + 1] = { team, unpack(fieldsOf(message)) }
  elseif tag == SIGHT_TAG then
    publishSight(fieldsOf(message))
  elseif tag == END_TAG then
    lastFrame = 0
  elseif tag == RESEED_TAG then
    math.randomseed(fieldsOf(message)[1])
  end
end

function gadget:GameFrame(frame)
  listen("UnitDamaged")
  listen("UnitDestroyed")
  if orders[1] then
    -- Giving an order can raise events that queue more; those wait for the next frame.
    local due = orders
    orders = {}
    for _, order in ipairs(due) do
      local team, fields = order[1], order[2]
      if Spring.GetUnitTeam(fields[1]) == team then
        Spring.GiveOrderToUnit(fields[1], fields[2], { unpack(fields, 4) }, fields[3])
      end
    end
  end
  while gifts[1] do
    local giver, receiver, isMetal, amount = unpack(table.remove(gifts, 1))
    Spring.ShareTeamResource(giver, receiver, isMetal == 1 and "metal" or "energy", amount)
  end
  if frame >= lastFrame then
    report(CUT_SHORT)
  end
end

-- The engine removes a beaten AI just as it does a broken one. This line tells them apart.
function gadget:TeamDied(team)
  Spring.Echo("[spring-cbr] team " .. team .. " died")
end

function gadget:GameOver(winners)
  report(ENDED, #winners == 1 and winners[1] or nil)
end
