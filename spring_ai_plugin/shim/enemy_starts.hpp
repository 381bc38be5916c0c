// Where a lobby shows that the enemies may begin.
#pragma once

#include "planner/world.hpp"
#include "shim/engine.hpp"

namespace cbr {

std::vector<planner::Point> readEnemyStarts(const Engine& engine, planner::Point mapSize);

}  // namespace cbr
