// What the team knows: its own units, the enemies that it sees or remembers, and where it has looked.
#pragma once

#include "planner/fight.hpp"
#include "planner/paths.hpp"
#include "planner/units.hpp"

namespace cbr::planner {

class Knowledge {
 public:
  Knowledge(const World& world, const Terrain& terrain, const Paths& paths);
  void update();

  Units own, enemies;
  Units buildings;                 // of `own`, so that the search for one need not go through an army
  Units allies;                    // none without team play
  std::map<int, Point> allyHomes;  // by team, while it has a unit
  Point enemyHome;                 // a guess, until a building is seen
  bool hasLostEnemy = false;       // it was not where it was expected, and none of its buildings is known
  Grid<int> seenAt;
  Grid<char> hasMetal;          // in the same cells
  int raidedAt = -kLongMemory;  // when a building or a builder was last hurt

  bool isInView(const KnownUnit& enemy) const { return enemy.seenAt == world_.frame; }
  // For each cell of the paths, the strength of the enemies that can shoot at or near it.
  const Grid<float>& threat(Layer layer = kSurface) const;
  // The enemies that can shoot to within `margin` of a unit in that layer.
  Force enemiesAround(Point place, float margin, Layer layer) const;
  // The side's fighters within `radius`, and its towers and builders that reach the place.
  Force friendsAround(Point place, float radius, bool withOwnArmy) const;
  // The enemy's army that has gone out of sight, and is probably at home. Aircraft always count, since they
  // are soon anywhere.
  struct Hidden {
    Force force;
    float strength = 0;
  };
  const Hidden& hiddenArmy(Layer layer) const { return hidden_[layer == kAir]; }
  // By the way that a walker takes: 0 at the team's start, a half midway, and 1 at the enemy's.
  float depthOf(Point place) const { return depths_[place]; }
  bool isAllysGround(Point place) const;
  bool isAllysMetal(Point spot) const;
  // The cost of the enemy's forces in a layer, as seen lately. A factory counts for its first product.
  float enemyCostIn(Layer layer) const { return enemyCosts_[layer]; }
  // An early fighter of this game, which also stands for a moving dot on the radar.
  const UnitType& typicalFighter() const { return unknownFighter_; }

 private:
  struct Sighting {
    KnownUnit unit;
    Layer layer;  // in which it needs an answer
    float cost;
  };

  KnownUnit judged(const Unit& unit, const Units& before) const;
  void guessKind(KnownUnit& dot, const KnownUnit* earlier) const;
  void followAllies();
  void rememberEnemies();
  void noteKind(const KnownUnit& enemy);
  void sumSightings();
  void markSight();
  void markSightOf(const Unit& unit);
  void placeEnemyHome();
  void measureDepths();
  bool isWatched(Point place) const;

  const World& world_;
  const Terrain& terrain_;
  const Paths& paths_;
  UnitType unknownFighter_, unknownBuilding_;  // stand for dots on the radar
  // By unit. Below 0 are the twins of the army that we began with, until the enemy's base is seen.
  std::map<int, Sighting> sightings_;
  std::array<Hidden, 2> hidden_;  // that threatens the ground, and the air
  std::array<float, kLayerCount> enemyCosts_{};
  mutable std::array<Grid<float>, kLayerCount> threats_;  // each is empty until it is asked for
  Grid<float> depths_;
  int depthsFor_ = -1;  // the cell of the enemy's home
  size_t markedSpots_ = 0;
};

}  // namespace cbr::planner
