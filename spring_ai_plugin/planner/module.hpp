// What each part of the planner works on.
#pragma once

#include <optional>

#include "planner/budget.hpp"
#include "planner/preferences.hpp"
#include "planner/tuning.hpp"

namespace cbr::planner {

struct Module {
  World& world;
  Knowledge& knowledge;
  Budget& budget;
};

}  // namespace cbr::planner
