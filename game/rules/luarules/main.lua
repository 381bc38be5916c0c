-- A minimal gadget handler: each file in gadgets/ gets the call-ins that it defines.
local CALL_INS = {
  "GameStart", "GameFrame", "GameOver", "TeamDied", "UnitCreated", "UnitDestroyed", "RecvSkirmishAIMessage",
}
local handler = { IsSyncedCode = function() return true end }
local gadgets = {}

for _, file in ipairs(VFS.DirList("luarules/gadgets/", "*.lua", VFS.ZIP)) do
  local gadget = {}
  VFS.Include(file, setmetatable({ gadget = gadget, gadgetHandler = handler }, { __index = _G }), VFS.ZIP)
  gadgets[#gadgets + 1] = gadget
  if gadget.Initialize then
    gadget:Initialize()
  end
end

for _, name in ipairs(CALL_INS) do
  local listeners = {}
  for _, gadget in ipairs(gadgets) do
    listeners[#listeners + 1] = gadget[name] and gadget
  end
  _G[name] = function(...)
    for i = 1, #listeners do
      listeners[i][name](listeners[i], ...)
    end
  end
end
