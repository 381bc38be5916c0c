// Fills the planner's world from the engine, with only what the team may know.
#pragma once

#include "planner/world.hpp"
#include "shim/engine.hpp"

namespace cbr {

// What stays the same through a match.
void readFixedWorld(const Engine& engine, planner::World& world);
// A script may move the metal at any time.
std::vector<planner::Spot> readSpots(const Engine& engine, const planner::World& world);
void readUnitsAndResources(const Engine& engine, planner::World& world);

}  // namespace cbr
