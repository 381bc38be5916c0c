// Runs the planner in the engine: it shows it the world twice a second, and carries out its orders.
#pragma once

#include <memory>
#include <random>

#include "shim/engine_world.hpp"

namespace cbr {
namespace planner {
class Planner;
}

class PlannedTeam {
 public:
  PlannedTeam(const Engine& engine, const Catalogue& catalogue, planner::Point start, unsigned seed);
  ~PlannedTeam();

  void handleEvent(int topic, const void* data);
  // It calls `changesHands` for each unit that the planner has begun or ceased to lead, before any order.
  void update(int frame, const Strategy& strategy, const std::function<void(int unit)>& changesHands);
  void reseed(unsigned seed) { random_.seed(seed); }

 private:
  void carryOut(const planner::Order& order) const;

  const Engine& engine_;
  planner::World world_;
  WorldReader reader_;
  std::unique_ptr<planner::Planner> planner_;
  std::mt19937 random_;
  std::set<int> led_;  // as of the last plan
  const bool isInLockstep_;
};

}  // namespace cbr
