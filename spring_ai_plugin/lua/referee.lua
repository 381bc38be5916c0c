-- The overlay's gadget. It gives the bots' orders in lockstep, keeps the time limit, and reports the game's end.
function gadget:GetInfo()
  return { name = "spring-cbr referee", license = "GPL-2.0-or-later", layer = -1000, enabled = true }
end

if not gadgetHandler:IsSyncedCode() then
  return
end

local ORDER_TAG = "CBR1"
local ENDED, CUT_SHORT = 1, 2
local options = Spring.GetModOptions()
local lastFrame = tonumber(options.cbr_last_frame) or math.huge
local orders = {}
local reported = false

local function report(state, winner)
  if reported then
    return
  end
  reported = true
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

function gadget:Initialize()
  Spring.Echo("[spring-cbr] referee ready")
end

function gadget:GameStart()
  if options.cbr_seed then
    math.randomseed(tonumber(options.cbr_seed))
  end
end

function gadget:RecvSkirmishAIMessage(team, message)
  if message:sub(1, #ORDER_TAG) == ORDER_TAG then
    orders[#orders + 1] = { team, VFS.UnpackF32(message, #ORDER_TAG + 1, (#message - #ORDER_TAG) / 4) }
  end
end

function gadget:GameFrame(frame)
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
  if frame >= lastFrame then
    report(CUT_SHORT)
  end
end

function gadget:GameOver(winners)
  report(ENDED, #winners == 1 and winners[1] or nil)
end
