// What a unit type is worth, and how much the strategy wants it.
#pragma once

#include "planner/knowledge.hpp"

namespace cbr::planner {

// Strength for its cost, with range, speed and health counted as the strategy says. Only ratios mean
// anything.
float worthOf(const Strategy& strategy, const UnitType& type, Layer against);

class Preferences {
 public:
  Preferences(const World& world, const Terrain& terrain, const Knowledge& knowledge)
      : world_(world), terrain_(terrain), knowledge_(knowledge) {}
  void update();

  // How much the strategy wants a combat unit; one more means as much as a full liking.
  float appealOf(const UnitType& type) const { return appeals_[type.id]; }
  // Its level of technology. A factory that is hardly dearer than the first ones is of their tier, and so is
  // all that it makes, wherever the build tree has it.
  int tierOf(const UnitType& type) const { return tiers_[type.id]; }
  bool reachesEnemy(const UnitType& type) const;
  // The seconds that it needs to get there, at least.
  float marchOf(const UnitType& type) const {
    return world_.start.distanceTo(knowledge_.enemyHome) / std::max(type.speed, 1.0f);
  }

 private:
  std::vector<const UnitType*> buildTree() const;
  void assignTiers(const std::vector<const UnitType*>& tree);
  float doubtAbout(const UnitType& type) const;

  const World& world_;
  const Terrain& terrain_;
  const Knowledge& knowledge_;
  std::vector<float> appeals_;  // by type
  std::vector<int> tiers_;      // likewise
  Strategy weighedFor_;
  int weighedAt_ = 0;
};

}  // namespace cbr::planner
