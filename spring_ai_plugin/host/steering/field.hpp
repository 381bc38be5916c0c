// The field as the team knows it: its own units, and the enemies that it sees or remembers.
#pragma once

#include <map>

#include "host/team.hpp"

namespace cbr {

constexpr int kSecond = 30;  // frames

struct Unit {
  int id;
  const UnitType* type;
  float3 place;
  float health, strength;
  bool isFinished;
  int seenAt;

  float distanceTo(const float3& other) const { return place.distance2D(other); }
};

// A place for a mine.
struct Spot {
  AAIMetalSpot* metal;
  int seenAt = 0, triedAt = -1;
};

struct Field {
  int frame = 0;
  std::vector<Unit> own;
  std::map<int, Unit> enemies;
  std::vector<Spot> spots;
  float3 enemyHome;  // a guess, until a factory is seen

  void update();
  bool isInView(const Unit& enemy) const { return enemy.seenAt == frame; }
  // The strength of the enemies that can shoot to within `margin` of a place.
  float threatAt(const float3& place, float margin) const;
  float supportAt(const float3& place, float radius) const;
  // 0 at the team's start, a half midway, and 1 at the enemy's.
  float depthOf(const float3& place) const;
  // Own units, finished or not.
  int count(const char* role) const;
};

extern Field field;

// The place that lies `distance` from one place in the direction of another; if negative, away from it.
inline float3 towards(const float3& from, const float3& to, float distance) {
  return from + (to - from) * (distance / std::max(1.0f, from.distance2D(to)));
}

bool canReach(const Unit& unit, const float3& place);

}  // namespace cbr
