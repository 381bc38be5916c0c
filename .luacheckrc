std = "lua51"
max_line_length = 120
self = false
read_globals = { "CMD", "COB", "Game", "Spring", "UnitDefs", "VFS", "gadgetHandler" }
globals = { "gadget" }
files["bridge/content/engine_mends.lua"].globals = { "Engine", "Game", "Script", "Spring" }
-- The scripts of the same names fill these in.
files["scripts/benchmark/crowds.lua"].read_globals = { "COUNT", "KINDS" }
files["scripts/staged_fights/stage.lua"].read_globals = { "FIGHTS", "LONGEST", "STAGES" }
