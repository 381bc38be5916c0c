// Plays a team: a world goes in, and orders come out.
#pragma once

#include "planner/builders.hpp"
#include "planner/factories.hpp"
#include "planner/ferries.hpp"
#include "planner/squads.hpp"

namespace cbr::planner {

constexpr int kPlanInterval = kSecond / 2;

// Whether the strategy puts a unit into the planner's hands.
inline bool leads(const Strategy& strategy, int unit, const UnitType& type) {
  const bool isOfArmy = type.moves() && type.role != Role::Builder;
  return shareRankOf(unit, type) < strategy[isOfArmy ? SQUAD_SHARE : PLANNED_ECONOMY];
}

class Planner {
 public:
  // The caller brings the world up to date before each plan.
  explicit Planner(const World& world) : state_(world) {}

  Plan plan() {
    state_.knowledge.update();
    state_.orders.update();
    state_.preferences.update();
    state_.budget.update();
    teamwork_.update();
    squads_.plan(ferries_.plan());
    builders_.plan();
    factories_.plan();
    return {state_.orders.take(), teamwork_.gifts(), teamwork_.takeChat()};
  }

 private:
  State state_;
  Ferries ferries_{state_};
  Teamwork teamwork_{state_};
  Squads squads_{state_, teamwork_};
  Builders builders_{state_};
  Factories factories_{state_};
};

}  // namespace cbr::planner
