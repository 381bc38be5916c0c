// Which units take their orders from steering. They stay in AAI's tables, but its own orders skip them.
#pragma once

#include <initializer_list>

#include "host/team.hpp"

namespace cbr {

// A number from 0 to 1 that a unit keeps for life. It is in every share above that. The start unit's is 0.
double shareRankOf(int unit);

bool isPlannedBuilder(int unit);
bool isInSquad(int unit);

// While one exists, orders reach those units too.
class OwnOrders {
 public:
  OwnOrders();
  ~OwnOrders();
};

// While one exists, AAI does not find the planned builders.
class HiddenBuilders {
 public:
  HiddenBuilders();
  ~HiddenBuilders();

 private:
  std::set<UnitId> all_;
};

// These do not repeat an order that the unit is still carrying out.
void orderAt(int unit, int command, const float3& place);
void orderOn(int unit, int command, int target);

bool hasOrders(int unit);

}  // namespace cbr
