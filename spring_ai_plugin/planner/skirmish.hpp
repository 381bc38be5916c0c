// How one unit of a squad fights.
#pragma once

#include "planner/state.hpp"

namespace cbr::planner {

class Skirmish : Module {
 public:
  using Module::Module;
  // Tells whether an enemy is near enough to keep the unit busy.
  bool fight(const KnownUnit& unit, Point refuge);
  bool isSpared(const Unit& enemy) const;

 private:
  bool evade(const KnownUnit& unit, Point refuge);
  const KnownUnit* bestTarget(const KnownUnit& unit) const;
};

}  // namespace cbr::planner
