-- Each team starts with a commander. An alliance is out when it has none left.
local START_STOCK = 1000
local commanders = {}
local oneIsOut = false

function gadget:GameStart()
  for _, team in ipairs(Spring.GetTeamList()) do
    if team ~= Spring.GetGaiaTeamID() then
      local x, _, z = Spring.GetTeamStartPosition(team)
      commanders[Spring.CreateUnit("commander", x, Spring.GetGroundHeight(x, z), z, 0, team)] =
        select(6, Spring.GetTeamInfo(team))
      for _, resource in ipairs({ "m", "e" }) do
        Spring.SetTeamResource(team, resource .. "s", START_STOCK)
        Spring.SetTeamResource(team, resource, START_STOCK)
      end
    end
  end
end

function gadget:UnitDestroyed(unit)
  if commanders[unit] then
    commanders[unit] = nil
    oneIsOut = true
  end
end

-- A player who resigns gives up the commander.
function gadget:TeamDied(team)
  for _, unit in ipairs(Spring.GetTeamUnits(team)) do
    if commanders[unit] then
      Spring.DestroyUnit(unit)
    end
  end
end

-- Judged between frames, so that two commanders that fall in one frame make a draw.
function gadget:GameFrame()
  if not oneIsOut or Spring.IsGameOver() then
    return
  end
  oneIsOut = false
  local survivor
  for _, alliance in pairs(commanders) do
    if survivor and survivor ~= alliance then
      return
    end
    survivor = alliance
  end
  Spring.GameOver({ survivor })
  -- For AdaptiveAAI in a lobby's match, which has no referee.
  Spring.SetGameRulesParam("spring_cbr_winner", survivor or -1)
  Spring.SetGameRulesParam("spring_cbr_ended", 1)
end
