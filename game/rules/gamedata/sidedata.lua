return { { name = "Slag", startunit = "commander" } }
