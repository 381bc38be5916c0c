// What the team's incomes and stores call for, and the types that answer it best.
#pragma once

#include "planner/knowledge.hpp"

namespace cbr::planner {

struct Budget {
  const World& world;
  const Knowledge& knowledge;
  float metalIncome = 0, energyIncome = 0;                       // smoothed
  float metal = 0, metalShare = 0, energy = 0, energyShare = 0;  // in store, and as a share of the storage
  float armyCost = 0, baseCost = 0;                              // of what stands or is begun

  void update();
  bool allowsFighter() const;
  bool allowsBuilding(const std::string& role) const;
  bool needsPower() const;
  bool needsBuildPower() const;
  bool needsBuilder() const;
  bool needsTower() const;

  // Own buildings of a role, with those that a builder is walking to.
  std::vector<const Type*> planned(const char* role) const;

  // The best building of a role that the builder can put on land, or none.
  const Type* bestBuilding(const Type& builder, const std::string& role) const;
  const Type* bestProduct(const Type& factory) const;
  float energyPerMetal() const;
  bool reachesTheirHalf(const Type& tower) const;
  double rating(const Type& type) const;
};

}  // namespace cbr::planner
