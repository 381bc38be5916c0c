std = "lua51"
max_line_length = 120
self = false
read_globals = { "COB", "Game", "Spring", "UnitDefs", "VFS", "gadgetHandler" }
globals = { "gadget" }
files["bridge/content/engine_mends.lua"].globals = { "Engine", "Game", "Script", "Spring" }
