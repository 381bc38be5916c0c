// Between the planner and the allied teams: their stores and marks go in, and gifts come out.
#pragma once

#include "planner/world.hpp"
#include "shim/engine.hpp"

namespace cbr {

// After the world's units have been read.
void readPartners(const Engine& engine, planner::World& world);
void send(const Engine& engine, const planner::Gift& gift);

}  // namespace cbr
