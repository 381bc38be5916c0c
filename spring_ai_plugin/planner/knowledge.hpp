// What the team knows: its own units, and the enemies that it sees or remembers.
#pragma once

#include <map>

#include "planner/world.hpp"

namespace cbr::planner {

// A place for a mine.
struct Spot {
  int id;
  Point place;
  int seenAt = 0, triedAt = -1;
};

struct Knowledge {
  explicit Knowledge(const World& world) : world(world) {}

  const World& world;
  int frame = 0;
  std::vector<Unit> own;
  std::map<int, Unit> enemies;
  std::vector<Spot> spots;
  Point enemyHome;  // a guess, until a factory is seen

  void update();
  bool isWatched(const Point& place) const;
  bool isInView(const Unit& enemy) const { return enemy.seenAt == frame; }
  // The strength of the enemies that can shoot to within `margin` of a place.
  float threatAt(const Point& place, float margin) const;
  float supportAt(const Point& place, float radius) const;
  // 0 at the team's start, a half midway, and 1 at the enemy's.
  float depthOf(const Point& place) const;
  // Own units, finished or not.
  int count(const char* role) const;
};

}  // namespace cbr::planner
