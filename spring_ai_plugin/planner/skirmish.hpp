// How one unit of a squad fights.
#pragma once

#include "planner/state.hpp"

namespace cbr::planner {

class Skirmish : Module {
 public:
  using Module::Module;
  // Call it once in each plan, before the others.
  void update();
  // Tells whether an enemy is near enough to keep the unit busy.
  bool fight(const KnownUnit& unit, Point refuge);
  bool isSpared(const Unit& enemy) const;

  // Whether units have shot at it for long, and have not hurt it.
  bool isImmune(const Unit& enemy) const;

  std::set<int> fled;  // the units that have found a fight too hard, in this plan

 private:
  const std::vector<const KnownUnit*>& enemiesNear(const Unit& unit);
  float oddsAt(const KnownUnit& unit, Point contact);
  bool evade(const KnownUnit& unit, Point refuge);
  const KnownUnit* bestTarget(const KnownUnit& unit);
  void holdFire();

  // Neighbours share these, so that a battle costs little more for each unit in it. Both are by cells and
  // layer.
  std::map<std::pair<int, int>, std::vector<const KnownUnit*>> enemiesNear_;
  std::map<std::tuple<int, int, int>, float> odds_;
  std::map<int, int> shotSince_, immuneUntil_;  // by enemy
  std::set<int> shotNow_, holdingFire_;
};

}  // namespace cbr::planner
