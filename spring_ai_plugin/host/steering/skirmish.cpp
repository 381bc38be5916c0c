#include "host/steering/skirmish.hpp"

#include "host/steering/army.hpp"
#include "host/steering/control.hpp"
#include "host/steering/worth.hpp"

namespace cbr {
namespace {

constexpr float kContact = 220;      // elmos beyond a weapon's range
constexpr float kFightRadius = 450;  // within which units count as one fight
constexpr float kStep = 220;
constexpr float kLastStand = 450;  // from the start unit
constexpr float kTheirHalf = 0.55f;
constexpr float kOutranges = 40, kTooClose = 130;
constexpr float kNerve = 0.6f;  // a fight once begun is kept up at worse odds, since flight costs too

bool isLastStand(const float3& place) {
  return std::any_of(field.own.begin(), field.own.end(), [&](const Unit& unit) {
    return (unit.type->isStartUnit || unit.type->role == "factory") && unit.distanceTo(place) < kLastStand;
  });
}

// What does most harm for the health that it has left, and needs no chase.
const Unit* bestTarget(const Unit& unit) {
  const float range = weaponsOf(*unit.type).range;
  const Unit* best = nullptr;
  float highest = 0;
  for (const auto& [id, enemy] : field.enemies) {
    const float beyond = enemy.distanceTo(unit.place) - range;
    if (!field.isInView(enemy) || enemy.type->motion == "air" || beyond > kContact || isSpared(enemy))
      continue;
    if (beyond > 0 && enemy.type->speed > 1.2f * unit.type->speed) continue;
    float harm =
        (enemy.isFinished ? weaponsOf(*enemy.type).damage : 0) + (enemy.type->role == "builder" ? 20 : 3);
    if (enemy.type->isStartUnit) harm *= 2 + 8 * team.strategy[COMMANDER_PRIORITY];
    const float rating = harm / (enemy.health + 50) / (1 + std::max(beyond, 0.0f) / 25);
    if (rating > highest) best = &enemy, highest = rating;
  }
  return best;
}

}  // namespace

// Without the second clause, a squad that is called off would go on from one building to the next.
bool isSpared(const Unit& enemy) {
  return team.strategy[COMMANDER_PRIORITY] < 0 &&
         (enemy.type->isStartUnit || (!isTimeToAttack() && field.depthOf(enemy.place) > kTheirHalf));
}

bool skirmish(const Unit& unit, const float3& refuge) {
  const float range = weaponsOf(*unit.type).range;
  const Unit* closest = nullptr;
  float leastGap = kContact;
  for (const auto& [id, enemy] : field.enemies) {
    if (enemy.strength == 0 || enemy.type->motion == "air") continue;
    if (enemy.type->speed > 0 && field.frame - enemy.seenAt > 8 * kSecond) continue;
    const float gap = enemy.distanceTo(unit.place) - weaponsOf(*enemy.type).range;
    if (gap < leastGap) closest = &enemy, leastGap = gap;
  }
  if (closest) {
    const float3 away = towards(unit.place, closest->place, -kStep);
    const float threat =
        field.threatAt(towards(unit.place, closest->place, std::max(leastGap, 0.0f)), kContact);
    const float support = field.supportAt(unit.place, kFightRadius);
    const bool outranges = range > weaponsOf(*closest->type).range + kOutranges;
    if (isSpared(*closest) ||
        (support < team.strategy[SQUAD_CAUTION] * kNerve * threat && !isLastStand(unit.place))) {
      orderAt(unit.id, CMD_MOVE, towards(away, refuge, std::min(kStep * 0.8f, away.distance2D(refuge))));
      return true;
    }
    if (outranges && closest->distanceTo(unit.place) < team.strategy[SQUAD_DISTANCE] * range &&
        leastGap < kTooClose) {
      orderAt(unit.id, CMD_MOVE, away);
      return true;
    }
  }
  const Unit* target = range > 0 ? bestTarget(unit) : nullptr;
  if (target) orderOn(unit.id, CMD_ATTACK, target->id);
  return target;
}

}  // namespace cbr
