-- Seeds the game's random numbers before any other gadget starts. A game may create its start units ahead of the
-- referee, and the engine's own seed depends on a memory address, which moves with the start script and the folder.
function gadget:GetInfo()
  return { name = "spring-cbr first seed", license = "GPL-2.0-or-later", layer = -math.huge, enabled = true }
end

if not gadgetHandler:IsSyncedCode() then
  return
end

function gadget:GameStart()
  local seed = Spring.GetModOptions().cbr_seed
  if seed then
    math.randomseed(tonumber(seed))
  end
end
