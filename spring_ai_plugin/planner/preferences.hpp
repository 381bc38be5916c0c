// What a unit type is worth, and how much the strategy wants it.
#pragma once

#include "planner/world.hpp"

namespace cbr::planner {

inline bool isFighter(const UnitType& type) {
  return type.speed > 0 && type.range > 0 && type.builds.empty() && type.role != "scout" &&
         type.motion != "ship";
}

// Strengths add up, and of two armies that meet on the ground the stronger should win.
float strengthOf(const Type& type, float health);

// Strength for its cost, with range, speed and health counted as the strategy says.
float worthOf(const Strategy& strategy, const Type& type);

// For a way of moving, from -1 to 1.
double motionLiking(const Strategy& strategy, const UnitType& type);

// The sum of the strategy's likings that apply to a combat unit.
double liking(const Strategy& strategy, const UnitType& type);

// How much the strategy wants a combat unit; one more means as much as a full liking.
double appealOf(const Strategy& strategy, const Type& type);

}  // namespace cbr::planner
