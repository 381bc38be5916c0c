-- Coarse sight maps and few path updates: they cost most of a frame, and this game has no use for finer ones.
return {
  system = { pathFinderSystem = 0, pathFinderRawDistMult = 100000, pathFinderUpdateRate = 0.002 },
  sensors = { los = { losMipLevel = 4, airMipLevel = 5, radarMipLevel = 5 } },
  movement = { allowAirPlanesToLeaveMap = false, allowAircraftToHitGround = false, allowGroundUnitGravity = false },
  flankingBonus = { defaultMode = 0 },
  experience = { experienceMult = 0 },
}
