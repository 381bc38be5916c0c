#include "planner/skirmish.hpp"

namespace cbr::planner {

void Skirmish::update() {
  enemiesNear_.clear(), odds_.clear(), fled.clear();
  std::map<int, int> shotSince;
  for (int id : std::exchange(shotNow_, {})) {
    const KnownUnit* enemy = knowledge.enemies.withId(id);
    if (!enemy || enemy->type->moves() || enemy->type->hidesHealth) continue;
    const int since = shotSince[id] =
        std::max(shotSince_.try_emplace(id, world.frame).first->second, enemy->hurtAt);
    if (world.frame > since + kFutileFire) immuneUntil_[id] = world.frame + kLongMemory;
  }
  shotSince_ = std::move(shotSince);
  if (spares() || !holdingFire_.empty()) holdFire();
}

// Units fire at will even as they fall back, and also at a dot on the radar.
void Skirmish::holdFire() {
  std::set<int> near;
  for (const KnownUnit& enemy : knowledge.enemies) {
    if (!spares() || !enemy.type->isCommander() || world.frame - enemy.seenAt > kMinute) continue;
    for (const Unit& unit : knowledge.own)
      if (unit.isLed && unit.isFinished() && unit.type->range > 0 && !unit.type->isCommander() &&
          unit.distanceTo(enemy.place) < unit.type->range + kSparingMargin)
        near.insert(unit.id);
  }
  for (const Unit& unit : knowledge.own) {
    if (near.count(unit.id) == holdingFire_.count(unit.id) || !unit.isFinished()) continue;
    orders.holdFire(unit.id, near.count(unit.id));
    if (near.count(unit.id)) orders.give({unit.id, Action::Stop});  // or it would keep its target
  }
  holdingFire_ = std::move(near);
}

bool Skirmish::isImmune(const Unit& enemy) const {
  const auto until = immuneUntil_.find(enemy.id);
  return until != immuneUntil_.end() && world.frame < until->second;
}

bool Skirmish::fight(const KnownUnit& unit, Point refuge) {
  if (evade(unit, refuge)) return true;
  const KnownUnit* target = bestTarget(unit);
  if (!target) return false;
  const float beyond = unit.distanceTo(target->place) - unit.range(target->layer);
  if (beyond < 0 && !unit.type->circles) shotNow_.insert(target->id);
  const Point stand = towards(unit.place, target->place, beyond);
  const bool isLure = beyond > 0 && !target->type->moves() && knowledge.threat(unit.layer)[stand] > 0 &&
                      oddsAt(unit, stand) < strategy[SQUAD_CAUTION] * kNerveBeforeContact;
  return !isLure && orderOn(unit, Action::Attack, *target);
}

// A shot at the commander's neighbour may hit it. Without the last clause, a squad that is called off would
// go on from one building to the next.
bool Skirmish::isSpared(const Unit& enemy) const {
  const auto isCommander = [](const Unit& unit) { return unit.type->isCommander(); };
  return spares() && (knowledge.enemies.nearest(enemy.place, kSafeMargin, isCommander) ||
                      (!isTimeToAttack() && knowledge.depthOf(enemy.place) > kTheirHalf));
}

// The few that are nearest to being in range of the unit, or it of them.
const std::vector<const KnownUnit*>& Skirmish::enemiesNear(const Unit& unit) {
  const int cell = paths.cells.indexOf(unit.place);
  const auto [entry, isNew] = enemiesNear_.try_emplace({cell, unit.layer});
  std::vector<const KnownUnit*>& near = entry->second;
  if (!isNew) return near;
  std::vector<std::pair<float, const KnownUnit*>> byGap;
  knowledge.enemies.forEachWithin(unit.place, kLongestReach + kContact, [&](const KnownUnit& enemy) {
    if (!enemy.type->moves() || world.frame - enemy.seenAt <= kGlimpse)
      byGap.emplace_back(enemy.distanceTo(unit.place) - enemy.dangerRange(unit.layer) / 2, &enemy);
  });
  const auto last = byGap.begin() + std::min<size_t>(byGap.size(), kMostNeighbours);
  std::partial_sort(byGap.begin(), last, byGap.end());
  for (auto each = byGap.begin(); each != last; ++each) near.push_back(each->second);
  return near;
}

float Skirmish::oddsAt(const KnownUnit& unit, Point contact) {
  const auto [entry, isNew] = odds_.try_emplace(
      {knowledge.seenAt.indexOf(unit.place), knowledge.seenAt.indexOf(contact), unit.layer});
  if (!isNew) return entry->second;
  Force theirs = knowledge.enemiesAround(contact, kReinforcements, unit.layer);
  if (knowledge.depthOf(contact) > kEnemyGround && theirs.troops.size() > 0 && unit.type->isCombat())
    theirs.add(knowledge.hiddenArmy(unit.layer).force, kHiddenNearby);
  const float radius = unit.type->flies() ? 2 * kFightRadius : kFightRadius;
  entry->second = oddsOf(knowledge.friendsAround(unit.place, radius, true), theirs);
  return entry->second;
}

bool Skirmish::evade(const KnownUnit& unit, Point refuge) {
  const Layer layer = unit.layer;
  const KnownUnit* closest = nullptr;
  float leastGap = kContact;
  for (const KnownUnit* enemy : enemiesNear(unit)) {
    // A tower does not follow, so a unit may pass close by it.
    const float gap = enemy->distanceTo(unit.place) - enemy->dangerRange(layer) +
                      (enemy->type->moves() ? 0 : kContact - kTowerContact);
    if (enemy->threatens(layer) && gap < leastGap) closest = enemy, leastGap = gap;
  }
  if (!closest) return false;
  const float distance = closest->distanceTo(unit.place), range = unit.range(closest->layer);
  const bool outranges = !unit.type->circles && range > closest->dangerRange(layer) + kOutranges;
  const auto isLastStand = [&] {
    return range > 0 && knowledge.own.nearest(unit.place, kLastStand, [](const Unit& own) {
      return own.type->isCommander() || own.is(Role::Factory);
    }) && !closest->type->isCommander();
  };
  const Point contact = towards(unit.place, closest->place, std::max(leastGap, 0.0f));
  // Flight costs too, once the enemy is in range.
  const float wanted = strategy[SQUAD_CAUTION] * (distance < range ? kNerve : kNerveBeforeContact);
  const bool isUseless = unit.is(Role::Scout) && range == 0;
  if (isSpared(*closest) || isUseless ||
      (oddsAt(unit, contact) < wanted && !isLastStand() && !(outranges && leastGap > kTooClose)))
    return fled.insert(unit.id), flee(unit, closest->place, refuge, unit.type->circles ? 3 * kStep : kStep);
  return outranges && closest->type->moves() && leastGap < kTooClose &&
         distance < strategy[SQUAD_DISTANCE] * range && flee(unit, closest->place, refuge, kStep);
}

// What does most harm for the health that it has left, and needs no chase.
const KnownUnit* Skirmish::bestTarget(const KnownUnit& unit) {
  const Task* task = orders.taskOf(unit.id);
  const int present = task && task->order.action == Action::Attack ? task->order.target : -1;
  const bool circles = unit.type->circles;
  const KnownUnit* best = nullptr;
  float highest = 0;
  for (const KnownUnit* each : enemiesNear(unit)) {
    const KnownUnit& enemy = *each;
    const float range = unit.range(enemy.layer), beyond = enemy.distanceTo(unit.place) - range;
    if (range == 0 || beyond > (circles ? 4 * kContact : kContact) || !knowledge.isInView(enemy) ||
        isSpared(enemy) || isImmune(enemy))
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
    float damage = 0;
    for (const Weapon& weapon : unit.type->weapons)
      damage += weapon.rate * damageOf(weapon, *enemy.type, enemy.layer);
    const float rating = loyalty * harm * damage / (enemy.health + 50) /
                         (1 + std::max(beyond, 0.0f) / (circles ? kDetour : 25));
    if (rating > highest && (beyond <= 0 || canGetWithin(unit, enemy.place, range)))
      best = &enemy, highest = rating;
  }
  return best;
}

}  // namespace cbr::planner
