// How one unit of a squad fights.
#pragma once

#include "planner/module.hpp"

namespace cbr::planner {

struct Skirmish : Module {
  bool isLastStand(const Point& place) {
    return std::any_of(knowledge.own.begin(), knowledge.own.end(), [&](const Unit& unit) {
      return (unit.type->isStartUnit || unit.type->role == "factory") && unit.distanceTo(place) < kLastStand;
    });
  }

  // What does most harm for the health that it has left, and needs no chase.
  const Unit* bestTarget(const Unit& unit) {
    const float range = unit.type->weapons.range;
    const Unit* best = nullptr;
    float highest = 0;
    for (const auto& [id, enemy] : knowledge.enemies) {
      const float beyond = enemy.distanceTo(unit.place) - range;
      if (!knowledge.isInView(enemy) || enemy.type->motion == "air" || beyond > kContact || isSpared(enemy))
        continue;
      if (beyond > 0 && enemy.type->speed > 1.2f * unit.type->speed) continue;
      float harm =
          (enemy.isFinished ? enemy.type->weapons.damage : 0) + (enemy.type->role == "builder" ? 20 : 3);
      if (enemy.type->isStartUnit) harm *= 2 + 8 * world.strategy[COMMANDER_PRIORITY];
      const float rating = harm / (enemy.health + 50) / (1 + std::max(beyond, 0.0f) / 25);
      if (rating > highest) best = &enemy, highest = rating;
    }
    return best;
  }

  // Without the second clause, a squad that is called off would go on from one building to the next.
  bool isSpared(const Unit& enemy) {
    return world.strategy[COMMANDER_PRIORITY] < 0 &&
           (enemy.type->isStartUnit ||
            (!world.isTimeToAttack() && knowledge.depthOf(enemy.place) > kTheirHalf));
  }

  bool skirmish(const Unit& unit, const Point& refuge) {
    const float range = unit.type->weapons.range;
    const Unit* closest = nullptr;
    float leastGap = kContact;
    for (const auto& [id, enemy] : knowledge.enemies) {
      if (enemy.strength == 0 || enemy.type->motion == "air") continue;
      if (enemy.type->speed > 0 && knowledge.frame - enemy.seenAt > 8 * kSecond) continue;
      const float gap = enemy.distanceTo(unit.place) - enemy.type->weapons.range;
      if (gap < leastGap) closest = &enemy, leastGap = gap;
    }
    if (closest) {
      const Point away = towards(unit.place, closest->place, -kStep);
      const float threat =
          knowledge.threatAt(towards(unit.place, closest->place, std::max(leastGap, 0.0f)), kContact);
      const float support = knowledge.supportAt(unit.place, kFightRadius);
      const bool outranges = range > closest->type->weapons.range + kOutranges;
      if (isSpared(*closest) ||
          (support < world.strategy[SQUAD_CAUTION] * kNerve * threat && !isLastStand(unit.place))) {
        world.move(unit.id, towards(away, refuge, std::min(kStep * 0.8f, away.distanceTo(refuge))));
        return true;
      }
      if (outranges && closest->distanceTo(unit.place) < world.strategy[SQUAD_DISTANCE] * range &&
          leastGap < kTooClose) {
        world.move(unit.id, away);
        return true;
      }
    }
    const Unit* target = range > 0 ? bestTarget(unit) : nullptr;
    if (target) world.orderOn(unit.id, Action::Attack, target->id);
    return target;
  }
};

}  // namespace cbr::planner
