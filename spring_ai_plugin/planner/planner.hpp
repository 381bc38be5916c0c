// Plays a team: a world goes in, and orders come out.
#pragma once

#include "planner/builders.hpp"
#include "planner/factories.hpp"
#include "planner/ferries.hpp"
#include "planner/obstacles.hpp"
#include "planner/squads.hpp"

namespace cbr::planner {

constexpr int kPlanInterval = kSecond / 2;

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
    std::set<int> busy = obstacles_.plan();
    busy.merge(ferries_.plan());
    squads_.plan(busy);
    builders_.plan(busy);
    factories_.plan();
    return {state_.orders.take(), teamwork_.gifts(), teamwork_.takeChat()};
  }

 private:
  State state_;
  Ferries ferries_{state_};
  Teamwork teamwork_{state_};
  Squads squads_{state_, teamwork_};
  Obstacles obstacles_{state_};
  Jobs jobs_{state_};
  Builders builders_{state_, jobs_};
  Factories factories_{state_, jobs_};
};

}  // namespace cbr::planner
