// How one unit of a squad fights.
#pragma once

#include "host/steering/field.hpp"

namespace cbr {

// Shoots, keeps its distance, or falls back on the refuge. False if no enemy is near enough to matter.
bool skirmish(const Unit& unit, const float3& refuge);

// Whether the strategy forbids going for this enemy.
bool isSpared(const Unit& enemy);

}  // namespace cbr
