// What a unit type is worth, worked out from the game's definitions.
#pragma once

#include "host/team.hpp"

namespace cbr {

struct Weapons {
  float damage = 0, range = 0;            // of those that fire at the ground by themselves
  float manualRange = 0, manualCost = 0;  // of the one that fires only on an order
};

const Weapons& weaponsOf(const UnitType& type);

inline float costOf(const UnitType& type) { return AAI::s_buildTree.GetTotalCost(type.id); }

// Strengths add up, and of two armies that meet on the ground the stronger should win.
float strengthOf(const UnitType& type, float health);

// Strength for its cost, with range, speed and health counted as the strategy says.
float worthOf(const UnitType& type);

// Energy a second, in the map's average wind.
float powerOf(const UnitType& type);

}  // namespace cbr
