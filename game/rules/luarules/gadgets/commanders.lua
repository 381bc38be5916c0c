-- Each team starts with a commander. An alliance is out when it has none left.
local START_STOCK = 1000
local SECOND = 30
local commanders = {}
local playersOf = {} -- by team, for those that began with a human
local oneIsOut = false

local function isPlaying(player)
  return not select(3, Spring.GetPlayerInfo(player, false))
end

local function anyIsPlaying(players)
  for _, player in ipairs(players) do
    if isPlaying(player) then
      return true
    end
  end
  return false
end

-- Resigning only makes a player a spectator. It is for the game to end the team.
local function endResignedTeams()
  for team, players in pairs(playersOf) do
    if not anyIsPlaying(players) and not select(4, Spring.GetTeamInfo(team)) then
      playersOf[team] = nil
      Spring.KillTeam(team)
    end
  end
end

function gadget:GameStart()
  for _, team in ipairs(Spring.GetTeamList()) do
    if team ~= Spring.GetGaiaTeamID() then
      local x, _, z = Spring.GetTeamStartPosition(team)
      commanders[Spring.CreateUnit("commander", x, Spring.GetGroundHeight(x, z), z, 0, team)] =
        select(6, Spring.GetTeamInfo(team))
      local players = Spring.GetPlayerList(team)
      playersOf[team] = anyIsPlaying(players) and players or nil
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
function gadget:GameFrame(frame)
  if frame % SECOND == 0 then
    endResignedTeams()
  end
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
