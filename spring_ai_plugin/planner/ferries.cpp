#include "planner/ferries.hpp"

namespace cbr::planner {
namespace {

bool canLift(const UnitType& ferry, const UnitType& type) {
  return ferry.role == Role::Transport && ferry.flies() && type.isCombat() && type.motion != Motion::Ship &&
         !type.flies() && type.against[kSurface].damage > 0 && type.mass <= ferry.liftsMass &&
         type.width <= ferry.liftsWidth;
}

}  // namespace

bool isFerryWanted(const UnitType& type, const Knowledge& knowledge, const Preferences& preferences,
                   const Budget& budget) {
  return type.role == Role::Transport && budget.bestAppeal(false) < -kStranded / 2 &&
         std::any_of(
             knowledge.own.begin(), knowledge.own.end(),
             [&](const Unit& unit) {
               return canLift(type, *unit.type) && !preferences.reachesEnemy(*unit.type);
             });
}

// The safe ground nearest to our side from which the enemy can be reached.
std::optional<Point> Ferries::landingFor(const UnitType& passenger) const {
  for (float share = 0; share < 1; share += kSightCell / world.map.size.distanceTo({})) {
    const Point place = world.start + (knowledge.enemyHome - world.start) * share;
    const Point inland = towards(place, knowledge.enemyHome, kLandingRoom);
    if (terrain.suits(passenger, place) && terrain.suits(passenger, inland) &&
        terrain.approach(passenger, place, knowledge.enemyHome, kLanding))
      return knowledge.threat(kAir)[inland] > 0 ? place : inland;
  }
  return terrain.groundFor(passenger, knowledge.enemyHome, kLanding);
}

const KnownUnit* Ferries::nextPassenger(const Unit& ferry, const std::set<int>& taken) const {
  return knowledge.own.nearest(ferry.place, kAnywhere, [&](const Unit& unit) {
    return unit.isLed && unit.isFinished() && !taken.count(unit.id) && canLift(*ferry.type, *unit.type) &&
           !canGetWithin(unit, knowledge.enemyHome, kLanding);
  });
}

std::set<int> Ferries::plan() {
  std::set<int> taken;
  for (auto entry = passengers_.begin(); entry != passengers_.end();) {
    const bool goesOn = knowledge.own.withId(entry->first) && knowledge.own.withId(entry->second);
    if (goesOn) taken.insert(entry->second);
    entry = goesOn ? std::next(entry) : passengers_.erase(entry);
  }
  for (const Unit& ferry : knowledge.own) {
    if (!ferry.isLed || !ferry.isFinished() || !ferry.is(Role::Transport) || orders.taskOf(ferry.id))
      continue;
    const auto booked = passengers_.find(ferry.id);
    const KnownUnit* passenger = booked == passengers_.end() ? nullptr : knowledge.own.withId(booked->second);
    const bool isAboard = passenger && passenger->layer == kAir;
    if (const auto landing = isAboard ? landingFor(*passenger->type) : std::nullopt) {
      orders.give({ferry.id, Action::Unload, 0, *landing});
    } else if ((passenger = isTimeToAttack() ? nextPassenger(ferry, taken) : nullptr)) {
      taken.insert(passengers_[ferry.id] = passenger->id);
      orderOn(ferry, Action::Load, *passenger);
    } else {
      passengers_.erase(ferry.id);
      if (knowledge.depthOf(ferry.place) > kRallyDepth) move(ferry, world.start);
    }
  }
  return taken;
}

}  // namespace cbr::planner
