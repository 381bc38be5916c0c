#include "planner/knowledge.hpp"

#include <utility>

#include "planner/preferences.hpp"
#include "planner/tuning.hpp"

namespace cbr::planner {

bool Knowledge::isWatched(const Point& place) const {
  return std::any_of(own.begin(), own.end(), [&](const Unit& unit) {
    return unit.isFinished && unit.distanceTo(place) < kSureSight * unit.type->sight;
  });
}

void Knowledge::update() {
  if (std::exchange(frame, world.frame) == 0) {
    for (const Point& place : world.spots) spots.push_back({static_cast<int>(spots.size()), place});
    enemyHome = world.size - world.start;
  }
  const auto judged = [&](Unit unit) {
    unit.strength = unit.isFinished ? strengthOf(*unit.type, unit.health) : 0;
    unit.seenAt = frame;
    return unit;
  };
  own.clear();
  for (const Unit& unit : world.own) own.push_back(judged(unit));
  for (Unit enemy : world.enemies) {
    if (enemy.health <= 0)
      enemy.health = enemies.count(enemy.id) ? enemies.at(enemy.id).health : enemy.type->health;
    enemies.insert_or_assign(enemy.id, judged(enemy));
    if (enemy.type->role == "factory") enemyHome = enemy.place;
  }
  for (auto known = enemies.begin(); known != enemies.end();) {
    const Unit& enemy = known->second;
    const int age = frame - enemy.seenAt;
    const bool moves = enemy.type->speed > 0;
    const bool isGone = (moves && !enemy.type->isStartUnit && age > kMemory) ||
                        (age > (moves ? kGlimpse : 0) && isWatched(enemy.place));
    known = isGone ? enemies.erase(known) : std::next(known);
  }
  for (Spot& spot : spots)
    if (isWatched(spot.place)) spot.seenAt = frame;
}

float Knowledge::threatAt(const Point& place, float margin) const {
  float sum = 0;
  for (const auto& [id, enemy] : enemies)
    if (enemy.strength > 0 && enemy.type->motion != "air" &&
        enemy.distanceTo(place) < enemy.type->weapons.range + margin)
      sum += enemy.strength;
  return sum;
}

float Knowledge::supportAt(const Point& place, float radius) const {
  float sum = 0;
  for (const Unit& unit : own)
    if (unit.strength > 0 &&
        unit.distanceTo(place) <
            (unit.type->builds.empty() && unit.type->speed > 0 ? radius : unit.type->weapons.range))
      sum += unit.strength;
  return sum;
}

float Knowledge::depthOf(const Point& place) const {
  const float fromHome = place.distanceTo(world.start);
  return fromHome / std::max(1.0f, fromHome + place.distanceTo(enemyHome));
}

int Knowledge::count(const char* role) const {
  return std::count_if(own.begin(), own.end(), [&](const Unit& unit) { return unit.type->role == role; });
}

}  // namespace cbr::planner
