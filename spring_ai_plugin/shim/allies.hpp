// Between the planner and the allied teams: their stores and marks go in, and gifts come out.
#pragma once

#include <set>

#include "planner/world.hpp"
#include "shim/engine.hpp"

namespace cbr {

class Allies {
 public:
  explicit Allies(const Engine& engine) : engine_(engine) {}
  // After the world's units have been read.
  void read(planner::World& world);

 private:
  std::optional<planner::Point> newMark();

  const Engine& engine_;
  std::optional<std::set<std::pair<float, float>>> knownMarks_;
};

void send(const Engine& engine, const planner::Gift& gift);

}  // namespace cbr
