// Keeps AAI away from the units that the planner leads.
#pragma once

#include "host/team.hpp"

namespace cbr {

// While one exists, AAI does not find the planner's builders.
class HiddenBuilders {
 public:
  HiddenBuilders();
  ~HiddenBuilders();

 private:
  std::set<UnitId> all_;
};

}  // namespace cbr
