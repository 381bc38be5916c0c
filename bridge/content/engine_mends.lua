-- Runs before a game's rules and before its definitions, and gives them the engine that they expect.

-- Debian's build does not know its own version, so games take it for the oldest of all.
local MAJOR_VERSION = 106
if Engine.version == "" then
  Engine.version = MAJOR_VERSION .. ".0"
  Script.IsEngineMinVersion = function(major, minor, commits)
    return major < MAJOR_VERSION or (major == MAJOR_VERSION and (minor or 0) <= 0 and (commits or 0) <= 0)
  end
end
if Game and not Game.version then
  Game.version = Engine.version
end

-- Two functions have changed the order of their values, and games rely on either order.
-- So the older one is given only to a game whose rehearsal fails without it.
local options = Spring.GetModOptions and Spring.GetModOptions() or {}
local GetTeamInfo, GetGroundInfo = Spring.GetTeamInfo, Spring.GetGroundInfo
if GetTeamInfo and options.cbr_older_team_info then
  Spring.GetTeamInfo = function(team)
    local number, leader, isDead, hasAI, side, allyTeam, _, teamOptions = GetTeamInfo(team)
    return number, leader, isDead, hasAI, side, allyTeam, teamOptions, teamOptions
  end
end
if GetGroundInfo and options.cbr_older_ground_info then
  Spring.GetGroundInfo = function(x, z)
    return select(2, GetGroundInfo(x, z))
  end
end
