#include "planner/preferences.hpp"

#include "planner/tuning.hpp"

namespace cbr::planner {

constexpr std::pair<const char*, Parameter> kRoleLikings[] = {
    {"raider", PREFER_RAIDERS},      {"assault", PREFER_ASSAULT},   {"long_range", PREFER_LONG_RANGE},
    {"artillery", PREFER_ARTILLERY}, {"anti_air", PREFER_ANTI_AIR}, {"fighter", PREFER_ANTI_AIR}};

float strengthOf(const Type& type, float health) {
  const Weapons& weapons = type.weapons;
  return std::sqrt(std::max(health, 0.0f) * weapons.damage * std::min(weapons.range / kUsualRange, 2.0f)) *
         (weapons.manualRange > 0 ? kManualWeaponBonus : 1);
}

float worthOf(const Strategy& strategy, const Type& type) {
  const Weapons& weapons = type.weapons;
  const float bare = std::sqrt(type.health * weapons.damage) / std::max(type.cost, 1.0f);
  // An aircraft's range and speed do not compare with those on the ground.
  if (type.motion == "air") return bare;
  const float range = std::min(weapons.range, kUsefulRange * type.sight);
  return bare * std::pow(range / kUsualRange, strategy[RANGE_WORTH]) *
         std::pow(type.speed > 0 ? type.speed / kUsualSpeed : 1, strategy[SPEED_WORTH]) *
         std::pow(type.health / kUsualHealth, strategy[HEALTH_WORTH]);
}

// The strategy's liking for a way of moving, from -1 to 1.
double motionLiking(const Strategy& strategy, const UnitType& type) {
  if (type.motion == "bot") return strategy[PREFER_BOTS];
  if (type.motion == "vehicle") return strategy[PREFER_VEHICLES];
  return type.motion == "air" ? strategy[PREFER_AIRCRAFT] : 0;
}

double liking(const Strategy& strategy, const UnitType& type) {
  double sum = motionLiking(strategy, type) + strategy[PREFER_TECHNOLOGY] * (type.level - 1);
  for (const auto& [role, parameter] : kRoleLikings)
    if (type.role == role) sum += strategy[parameter];
  // Unless they are asked for, units that cannot hit the ground are left to AAI's own judgement.
  if (type.role == "anti_air" || type.role == "fighter") sum -= 0.4;
  return sum;
}

double appealOf(const Strategy& strategy, const Type& type) {
  // AAI leads the aircraft, and loses them too easily for their numbers to count in full.
  return liking(strategy, type) + kWorthWeight * std::log(worthOf(strategy, type) + 1e-3) -
         kAircraftDoubt * (type.motion == "air");
}

}  // namespace cbr::planner
