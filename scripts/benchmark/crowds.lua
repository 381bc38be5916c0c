-- Gives each side a square of COUNT units, which are of every moving kind of the first level in turn.
function gadget:GetInfo()
  return { name = "Crowds", enabled = true, layer = 5 }
end
if not gadgetHandler:IsSyncedCode() then return end

local count, kinds = COUNT, KINDS
local SPACING, DEPTH = 48, 0.2 -- elmos; a share of the way to the enemy

function gadget:GameFrame(frame)
  if frame ~= 30 then return end
  local side = math.ceil(math.sqrt(count))
  for team = 0, 1 do
    local homeX, _, homeZ = Spring.GetTeamStartPosition(team)
    local farX, _, farZ = Spring.GetTeamStartPosition(1 - team)
    for index = 0, count - 1 do
      local x = homeX + (farX - homeX) * DEPTH + (index % side - side / 2) * SPACING
      local z = homeZ + (farZ - homeZ) * DEPTH + (math.floor(index / side) - side / 2) * SPACING
      Spring.CreateUnit(kinds[index % #kinds + 1], x, Spring.GetGroundHeight(x, z), z, 0, team)
    end
  end
end
