// What the team knows: its own units, the enemies that it sees or remembers, and where it has looked.
#pragma once

#include "planner/terrain.hpp"

namespace cbr::planner {

struct KnownUnit : Unit {
  // Against each layer. Strengths add up, and of two armies that meet the stronger should win.
  std::array<float, kLayerCount> strength{};
  int firstSeenAt = 0, seenAt = 0, hurtAt = -kLongMemory;

  float range(Layer target) const { return type->against[target].range; }
};

// The nearest of the units that is `wanted` and closer than `farthest`, or none.
template <class Wanted>
const KnownUnit* nearest(const std::vector<KnownUnit>& units, Point place, float farthest, Wanted wanted) {
  const KnownUnit* found = nullptr;
  for (const KnownUnit& unit : units)
    if (const float distance = unit.distanceTo(place); distance < farthest && wanted(unit))
      found = &unit, farthest = distance;
  return found;
}

const KnownUnit* withId(const std::vector<KnownUnit>& units, int id);

constexpr float kAnywhere = 1e9;

class Knowledge {
 public:
  Knowledge(const World& world, const Terrain& terrain);
  void update();

  std::vector<KnownUnit> own, enemies;  // each by id
  std::vector<KnownUnit> allies;        // likewise; none without team play
  std::map<int, Point> allyHomes;       // by team, while it has a unit
  Point enemyHome;                      // a guess, until a building is seen
  bool hasLostEnemy = false;  // it was not where it was expected, and none of its buildings is known
  Grid<int> seenAt;
  Grid<char> hasMetal;  // in the same cells

  bool isInView(const KnownUnit& enemy) const { return enemy.seenAt == world_.frame; }
  // The strength of the enemies that can shoot to within `margin` of a place. Nothing on the ground can flee
  // from aircraft, so they count only against other aircraft.
  float threatAt(Point place, float margin, Layer layer = kSurface) const;
  // Of the enemy's army that has gone out of sight, and is probably at home.
  float hiddenThreat(Layer layer) const;
  float supportAt(Point place, float radius, Layer against = kSurface) const;
  float alliedSupportAt(Point place, float radius, Layer against = kSurface) const;
  // 0 at the team's start, a half midway, and 1 at the enemy's.
  float depthOf(Point place) const;
  bool isAllysGround(Point place) const;
  bool isAllysMetal(Point spot) const;
  // The cost of the enemy's forces in a layer, as seen lately. A factory counts for its first product.
  float enemyCostIn(Layer layer) const;

 private:
  struct Sighting {
    Layer layer;
    float cost;
    int frame;
    std::array<float, kLayerCount> strength{};
  };

  KnownUnit judged(const Unit& unit, const std::vector<KnownUnit>& before) const;
  void followAllies();
  void rememberEnemies();
  void noteKind(const KnownUnit& enemy);
  void markSight();
  void markSightOf(const Unit& unit);
  void placeEnemyHome();
  bool isWatched(Point place) const;

  const World& world_;
  const Terrain& terrain_;
  UnitType unknownFighter_, unknownBuilding_;  // stand for dots on the radar
  std::map<int, Sighting> sightings_;          // by unit
  size_t markedSpots_ = 0;
};

}  // namespace cbr::planner
