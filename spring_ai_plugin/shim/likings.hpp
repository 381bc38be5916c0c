// How much a strategy likes a kind of unit, whether AAI or the planner builds it.
#pragma once

#include "shim/strategy.hpp"
#include "shim/unit_type.hpp"

namespace cbr {

constexpr std::pair<Role, Parameter> kRoleLikings[] = {
    {Role::Raider, PREFER_RAIDERS},       {Role::Assault, PREFER_ASSAULT},
    {Role::LongRange, PREFER_LONG_RANGE}, {Role::Artillery, PREFER_ARTILLERY},
    {Role::AntiAir, PREFER_ANTI_AIR},     {Role::Fighter, PREFER_ANTI_AIR}};

// For a way of moving, from -1 to 1.
inline double motionLiking(const Strategy& strategy, const UnitType& type) {
  if (type.motion == Motion::Bot) return strategy[PREFER_BOTS];
  if (type.motion == Motion::Vehicle) return strategy[PREFER_VEHICLES];
  return type.flies() ? strategy[PREFER_AIRCRAFT] : 0;
}

inline double roleLiking(const Strategy& strategy, const UnitType& type) {
  for (const auto& [role, parameter] : kRoleLikings)
    if (type.role == role) return strategy[parameter];
  return 0;
}

// For a combat unit.
inline double liking(const Strategy& strategy, const UnitType& type) {
  return motionLiking(strategy, type) + roleLiking(strategy, type);
}

}  // namespace cbr
