// Shares the team's units between AAI and the planner, and carries out the planner's orders.
#pragma once

#include "host/team.hpp"

namespace cbr {

void runPlanner(int frame);

// While one exists, AAI does not find the planner's builders.
class HiddenBuilders {
 public:
  HiddenBuilders();
  ~HiddenBuilders();

 private:
  std::set<UnitId> all_;
};

}  // namespace cbr
