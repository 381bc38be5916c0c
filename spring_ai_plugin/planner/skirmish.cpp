#include "planner/skirmish.hpp"

namespace cbr::planner {

bool Skirmish::fight(const KnownUnit& unit, Point refuge) {
  if (evade(unit, refuge)) return true;
  const KnownUnit* target = bestTarget(unit);
  return target && orderOn(unit, Action::Attack, *target);
}

// A shot at the commander's neighbour may hit it. Without the last clause, a squad that is called off would
// go on from one building to the next.
bool Skirmish::isSpared(const Unit& enemy) const {
  const auto isCommander = [](const Unit& unit) { return unit.type->isCommander(); };
  return strategy[COMMANDER_PRIORITY] < 0 &&
         (nearest(knowledge.enemies, enemy.place, kSafeMargin, isCommander) ||
          (!isTimeToAttack() && knowledge.depthOf(enemy.place) > kTheirHalf));
}

bool Skirmish::evade(const KnownUnit& unit, Point refuge) {
  const Layer layer = unit.type->flies() ? kAir : unit.layer;
  const KnownUnit* closest = nullptr;
  float leastGap = kContact;
  for (const KnownUnit& enemy : knowledge.enemies) {
    if (enemy.strength[layer] == 0 || (enemy.layer == kAir && layer != kAir)) continue;
    if (enemy.type->moves() && world.frame - enemy.seenAt > kGlimpse) continue;
    const float gap = enemy.distanceTo(unit.place) - std::min(enemy.range(layer), kHomeGround);
    if (gap < leastGap) closest = &enemy, leastGap = gap;
  }
  if (!closest) return false;
  const Point away = towards(unit.place, closest->place, unit.type->circles ? -3 * kStep : -kStep);
  const float threat =
      knowledge.threatAt(towards(unit.place, closest->place, std::max(leastGap, 0.0f)), kContact, layer);
  const float support =
      knowledge.supportAt(unit.place, unit.type->flies() ? 2 * kFightRadius : kFightRadius, closest->layer);
  const auto isLastStand = [&] {
    return unit.strength[closest->layer] > 0 &&
           nearest(knowledge.own, unit.place, kLastStand,
                   [](const Unit& own) { return own.type->isCommander() || own.is(Role::Factory); });
  };
  if (isSpared(*closest) || (support < strategy[SQUAD_CAUTION] * kNerve * threat && !isLastStand()))
    return move(unit, towards(away, refuge, std::min(kStep * 0.8f, away.distanceTo(refuge))), kStep);
  const float range = unit.range(closest->layer);
  return !unit.type->circles && range > closest->range(layer) + kOutranges && leastGap < kTooClose &&
         closest->distanceTo(unit.place) < strategy[SQUAD_DISTANCE] * range && move(unit, away, kStep / 2);
}

// What does most harm for the health that it has left, and needs no chase.
const KnownUnit* Skirmish::bestTarget(const KnownUnit& unit) const {
  const Task* task = orders.taskOf(unit.id);
  const int present = task && task->order.action == Action::Attack ? task->order.target : -1;
  const bool circles = unit.type->circles;
  const KnownUnit* best = nullptr;
  float highest = 0;
  for (const KnownUnit& enemy : knowledge.enemies) {
    const float range = unit.range(enemy.layer), beyond = enemy.distanceTo(unit.place) - range;
    if (range == 0 || beyond > (circles ? 4 * kContact : kContact) || !knowledge.isInView(enemy) ||
        isSpared(enemy))
      continue;
    if (beyond > 0 && enemy.type->speed > 1.2f * unit.type->speed) continue;
    // A chase would end over guns that shoot further than it sees.
    if (beyond > 0 && unit.is(Role::Fighter) && knowledge.depthOf(enemy.place) > kTheirHalf) continue;
    const auto& weapons = enemy.type->against;
    float harm = (enemy.isFinished() ? std::max(weapons[kSurface].damage, weapons[unit.layer].damage) : 0) +
                 (enemy.is(Role::Builder) ? 20 : 3);
    // Bombs miss what moves, and are wasted on what is cheap.
    if (unit.type->dropsBombs) harm = enemy.type->cost() / (1 + enemy.type->speed / 10);
    if (enemy.type->isCommander()) harm *= 2 + 8 * strategy[COMMANDER_PRIORITY];
    // An aircraft that changes its mind never ends its turn.
    const float loyalty = enemy.id != present ? 1 : circles ? 10 : 1.2f;
    const float rating = loyalty * harm * unit.type->against[enemy.layer].damage / (enemy.health + 50) /
                         (1 + std::max(beyond, 0.0f) / (circles ? kDetour : 25));
    if (rating > highest && (beyond <= 0 || canGetWithin(unit, enemy.place, range)))
      best = &enemy, highest = rating;
  }
  return best;
}

}  // namespace cbr::planner
