// What every module of the planner reads, and where it posts its orders.
#pragma once

#include "planner/budget.hpp"

namespace cbr::planner {

struct State {
  explicit State(const World& world) : world(world) {}

  const World& world;
  Terrain terrain{world.map};
  Paths paths{world.map, terrain};
  Knowledge knowledge{world, terrain, paths};
  Orders orders{world, knowledge};
  Preferences preferences{world, terrain, knowledge};
  Budget budget{world, knowledge, orders, preferences};
};

class Module {
 public:
  explicit Module(State& state)
      : world(state.world),
        strategy(state.world.strategy),
        terrain(state.terrain),
        paths(state.paths),
        knowledge(state.knowledge),
        preferences(state.preferences),
        budget(state.budget),
        orders(state.orders) {}

 protected:
  bool spares() const { return stanceOf(strategy) != Stance::Fight; }
  bool isTimeToAttack() const { return world.frame >= strategy[ATTACK_MINUTE] * kMinute; }
  bool canGetWithin(const Unit& unit, Point place, float reach) const {
    return terrain.approach(*unit.type, unit.place, place, reach).has_value();
  }
  // As near as the unit can get, if that is within `reach`.
  bool move(const Unit& unit, Point place, float reach = kLanding) {
    const auto goal = terrain.approach(*unit.type, unit.place, place, reach);
    return goal && orders.give({unit.id, Action::Move, 0, *goal});
  }
  // One step away from a danger, over ground that it can cross, and rather towards the refuge than not.
  bool flee(const Unit& unit, Point danger, Point refuge, float step) {
    Point best = unit.place;
    float highest = -kAnywhere;
    firstAround(unit.place, step, step / 2, 12, 0, [&](Point place) {
      const auto isOpen = [&](Point each) {
        return unit.type->flies() ? terrain.contains(each)
                                  : terrain.suits(*unit.type, each) && !terrain.harms(*unit.type, each);
      };
      const float merit = place.distanceTo(danger) - kHomewardPull * place.distanceTo(refuge);
      if (merit > highest && isOpen(place) && isOpen((place + unit.place) * 0.5f))
        best = place, highest = merit;
      return false;
    });
    return move(unit, best, step);
  }
  bool orderOn(const Unit& unit, Action action, const Unit& target) {
    return orders.give({unit.id, action, target.id, target.place});
  }

  const World& world;
  const Strategy& strategy;
  const Terrain& terrain;
  const Paths& paths;
  const Knowledge& knowledge;
  const Preferences& preferences;
  const Budget& budget;
  Orders& orders;
};

}  // namespace cbr::planner
