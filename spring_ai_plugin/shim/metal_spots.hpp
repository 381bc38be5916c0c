// Finds the places for mines in a map's metal.
#pragma once

#include "planner/world.hpp"

namespace cbr::planner {

// A mine takes the metal within `mineRadius`.
std::vector<Spot> findSpots(const Grid<short>& metal, float mineRadius);

}  // namespace cbr::planner
