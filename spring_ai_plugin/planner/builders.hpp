// Gives each planned builder the most pressing job that it can do.
#pragma once

#include "planner/sites.hpp"

namespace cbr::planner {

struct Builders : Sites {
  template <class Units, class Wanted>
  const Unit* nearest(const Units& units, const Point& place, float farthest, Wanted wanted) {
    const Unit* found = nullptr;
    for (const Unit& unit : units)
      if (unit.distanceTo(place) < farthest && wanted(unit)) found = &unit, farthest = unit.distanceTo(place);
    return found;
  }

  const Unit* nearestFactory(const Point& place) {
    return nearest(knowledge.own, place, world.diagonal,
                   [](const Unit& unit) { return unit.type->role == "factory"; });
  }

  bool facesDanger(const Unit& builder) {
    const float threat = knowledge.threatAt(builder.place, kDangerMargin);
    if (threat == 0) return false;
    const Unit* enemy = nullptr;
    for (const auto& [id, known] : knowledge.enemies)
      if (known.strength > 0 && known.type->motion != "air" && knowledge.frame - known.seenAt < 3 * kSecond &&
          (!enemy || known.distanceTo(builder.place) < enemy->distanceTo(builder.place)))
        enemy = &known;
    if (!enemy || enemy->distanceTo(builder.place) > enemy->type->weapons.range + kDangerMargin) return false;

    const Weapons& weapons = builder.type->weapons;
    const float distance = enemy->distanceTo(builder.place);
    const bool isSafe =
        threat < knowledge.supportAt(builder.place, kNearby) * (builder.strength > 0 ? 0.8f : 0.5f);
    if (distance < weapons.manualRange && budget.energy > weapons.manualCost && knowledge.isInView(*enemy) &&
        !enemy->type->isStartUnit) {
      world.release(builder.id);
      world.orderOn(builder.id, Action::ManualFire, enemy->id);
    } else if (!isSafe) {
      world.release(builder.id);
      const Point away = towards(builder.place, enemy->place, -kFlightStep);
      world.move(builder.id,
                 towards(away, world.start, std::min(kFlightStep / 2, away.distanceTo(world.start))));
    } else if (distance < weapons.range && knowledge.isInView(*enemy) && !enemy->type->isStartUnit) {
      world.release(builder.id);
      world.orderOn(builder.id, Action::Attack, enemy->id);
    } else {
      return false;
    }
    return true;
  }

  bool buildAt(const Unit& builder, const Type& building, const Point& site) {
    world.release(builder.id);
    world.build(builder.id, building, site);
    return true;
  }

  bool build(const Unit& builder, const char* role, const Point& place) {
    const Type* building = budget.allowsBuilding(role) ? budget.bestBuilding(*builder.type, role) : nullptr;
    const auto site = building ? siteNear(builder, *building, place) : std::nullopt;
    return site && buildAt(builder, *building, *site);
  }

  bool buildMine(const Unit& builder, float farthest) {
    const Type* mine = budget.bestBuilding(*builder.type, "extractor");
    if (!mine || !budget.allowsBuilding("extractor")) return false;
    if (world.isAllMetal) return budget.metalShare < 0.5f && build(builder, "extractor", builder.place);
    Spot* spot = freeSpotFor(builder, *mine, farthest);
    if (!spot) return false;
    spot->triedAt = knowledge.frame;
    world.claim(spot->id);
    return buildAt(builder, *mine, spot->place);
  }

  float reclaimRadius(const Unit& builder) {
    return world.strategy[RECLAIM_REACH] * kReclaimWalk * builder.type->speed;
  }

  bool reclaim(const Unit& builder, float farthest) {
    if (budget.metalShare > 0.8f || farthest <= 0 || !builder.type->reclaims) return false;
    int best = -1;
    float highest = 0;
    for (const auto& [feature, place, metal] : world.wrecksNear(builder.place, farthest)) {
      const float gain = metal / (builder.distanceTo(place) + kDangerMargin);
      if (metal >= kLeastWreck && gain > highest &&
          knowledge.depthOf(place) <= world.strategy[BUILDER_REACH] &&
          knowledge.threatAt(place, kDangerMargin) == 0 && world.canReach(builder, place))
        best = feature, highest = gain;
    }
    if (best >= 0) world.orderOn(builder.id, Action::Reclaim, best);
    return best >= 0;
  }

  template <class Wanted>
  bool repair(const Unit& builder, float farthest, Wanted wanted) {
    const Unit* patient = nearest(knowledge.own, builder.place, farthest,
                                  [&](const Unit& unit) { return unit.id != builder.id && wanted(unit); });
    if (patient) world.orderOn(builder.id, Action::Repair, patient->id);
    return patient;
  }

  static bool isSite(const Unit& unit) { return !unit.isFinished && unit.type->speed == 0; }

  bool isAbandoned(const Unit& unit) {
    return isSite(unit) && knowledge.threatAt(unit.place, kDangerMargin) == 0 && !world.isWorkedOn(unit.id);
  }

  bool open(const Unit& builder) {
    const size_t mines =
        world.strategy.isNeutral(OPENING_MINES) ? kUsualOpeningMines : world.strategy[OPENING_MINES];
    const Type* mine = budget.bestBuilding(*builder.type, "extractor");
    const bool hasEnergy = !mine || budget.energy > mine->energy * kMineDeposit;
    if (budget.planned("extractor").size() < mines && hasEnergy &&
        buildMine(builder, kShortWalk * builder.type->speed + kDangerMargin))
      return true;
    const bool isPowered = budget.planned("power").size() >= kOpeningPlants && hasEnergy;
    return (!isPowered && budget.needsPower() && build(builder, "power", builder.place)) ||
           build(builder, "factory", builder.place);
  }

  bool isNear(const Unit& builder, const char* role, float distance) {
    return nearest(knowledge.own, builder.place, distance,
                   [&](const Unit& unit) { return unit.type->role == role; });
  }

  bool guardMine(const Unit& builder) {
    return world.strategy.isNeutral(BASE_BUDGET) && budget.needsTower() &&
           isNear(builder, "extractor", kDangerMargin) && !isNear(builder, "defence", kNearby) &&
           !isNear(builder, "factory", kNearby) && build(builder, "defence", builder.place);
  }

  bool addBuildPower(const Unit& builder, const Point& home) {
    const bool wantsAssistant =
        knowledge.count("assistant") < kAssistantsPerFactory * knowledge.count("factory");
    return budget.needsBuildPower() &&
           ((wantsAssistant && build(builder, "assistant", home)) || build(builder, "factory", home));
  }

  // An army that a budget holds back cannot protect the start unit by itself.
  bool fortify(const Unit& builder, const Point& home) {
    return !world.strategy.isNeutral(BASE_BUDGET) && budget.needsTower() &&
           build(builder, "defence", towards(home, knowledge.enemyHome, kDangerMargin));
  }

  static bool isDamaged(const Unit& unit) {
    return unit.isFinished && unit.health < kWorthRepairing * unit.type->health;
  }

  // The start unit has the most build power, and its death ends the match, so it stays by the factory.
  bool workAtHome(const Unit& builder, const Point& home) {
    if (builder.distanceTo(home) > kNearby) return budget.needsPower() && build(builder, "power", home);
    const float walk = kShortWalk * builder.type->speed;
    return (budget.needsPower() && build(builder, "power", builder.place)) || fortify(builder, home) ||
           buildMine(builder, walk) || addBuildPower(builder, home) ||
           reclaim(builder, std::min(walk, reclaimRadius(builder))) || repair(builder, walk, isDamaged) ||
           repair(builder, walk, isSite);
  }

  bool workAbroad(const Unit& builder, const Point& home) {
    const bool needsPower = budget.needsPower();
    return (needsPower && budget.energyShare < kStalled && build(builder, "power", builder.place)) ||
           guardMine(builder) || reclaim(builder, std::min(kNearby, reclaimRadius(builder))) ||
           buildMine(builder, world.diagonal) || (needsPower && build(builder, "power", builder.place)) ||
           addBuildPower(builder, home) ||
           (budget.planned("radar").empty() && build(builder, "radar", builder.place)) ||
           reclaim(builder, reclaimRadius(builder)) || repair(builder, kNearby, isDamaged) ||
           (budget.needsTower() &&
            build(builder, "defence", towards(home, knowledge.enemyHome, kFlightStep))) ||
           repair(builder, kNearby, isSite);
  }

  void employ(const Unit& builder) {
    if (repair(builder, kNearby, [&](const Unit& unit) { return isAbandoned(unit); }) ||
        (budget.planned("factory").empty() && open(builder)))
      return;
    const Unit* factory = nearestFactory(builder.place);
    const Point home = factory ? factory->place : world.start;
    const bool hasWork =
        builder.type->isStartUnit && factory ? workAtHome(builder, home) : workAbroad(builder, home);
    if (hasWork || !factory) return;
    if (const auto outside = wayOut(builder, *factory))
      world.move(builder.id, *outside);
    else
      world.orderOn(builder.id, Action::Guard, factory->id);
  }

  void plan() {
    for (const Unit& builder : knowledge.own) {
      if (!world.isPlannedBuilder(builder.id) || facesDanger(builder)) continue;
      if (world.isBusy(builder.id)) continue;
      world.release(builder.id);
      employ(builder);
    }
  }
};

}  // namespace cbr::planner
