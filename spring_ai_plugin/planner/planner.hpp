// Plays a team: a world goes in, and orders come out.
#pragma once

#include "planner/builders.hpp"
#include "planner/factories.hpp"
#include "planner/squads.hpp"

namespace cbr::planner {

class Planner {
 public:
  explicit Planner(World& world) : world_(world) {}

  void plan() {
    knowledge_.update();
    if (!world_.strategy.isNeutral(SQUAD_SHARE)) squads_.plan();
    if (world_.strategy.isNeutral(PLANNED_ECONOMY)) return;
    budget_.update();
    builders_.plan();
    factories_.plan();
  }
  void forget(int enemy) { knowledge_.enemies.erase(enemy); }

 private:
  World& world_;
  Knowledge knowledge_{world_};
  Budget budget_{world_, knowledge_};
  const Module shared_{world_, knowledge_, budget_};
  Squads squads_{{shared_}};
  Builders builders_{{shared_}};
  Factories factories_{shared_};
};

}  // namespace cbr::planner
