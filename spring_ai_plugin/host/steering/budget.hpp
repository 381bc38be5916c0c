// What the team's incomes and stores call for, and the types that answer it best.
#pragma once

#include "host/steering/field.hpp"

namespace cbr {

struct Budget {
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
};

extern Budget budget;

// Own buildings of a role, with those that a builder is walking to.
std::vector<const UnitType*> planned(const char* role);

// The best building of a role that the builder can put on land, or none.
const UnitType* bestBuilding(const UnitType& builder, const std::string& role);

// How much the strategy wants a combat unit; one more means as much as a full liking.
double appealOf(const UnitType& type);

bool isAvailable(const UnitType& type);

}  // namespace cbr
