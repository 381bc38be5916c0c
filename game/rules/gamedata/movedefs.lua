-- The engine takes a class for a vehicle's when its name holds "tank".
return {
  { name = "bot2", footprintx = 2, footprintz = 2, maxslope = 30, maxwaterdepth = 20, heatmapping = false },
  { name = "tank2", footprintx = 2, footprintz = 2, maxslope = 22, maxwaterdepth = 20, heatmapping = false },
}
