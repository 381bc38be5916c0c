#include "shim/roles.hpp"

#include <algorithm>
#include <deque>
#include <sstream>

namespace cbr {
namespace {

constexpr float kArtilleryRange = 1.6f, kLongRange = 1.15f, kRaiderSpeed = 1.2f;  // times the level's median
constexpr float kScoutCost = 0.5f;                                                // likewise
constexpr float kUsefulRadar = 600;                                               // elmos

template <class Peer, class Field>
float median(const Catalogue& types, const UnitType& type, Peer isPeer, Field field) {
  std::vector<float> values;
  for (const UnitType& other : types)
    if (other.level == type.level && (other.motion == Motion::Ship) == (type.motion == Motion::Ship) &&
        isPeer(other))
      values.push_back(std::invoke(field, other));
  std::sort(values.begin(), values.end());
  return values.at((values.size() - 1) / 2);
}

bool isArmed(const UnitType& type) {
  return std::any_of(type.against.begin(), type.against.end(),
                     [](Firepower each) { return each.damage > 0; });
}

Role buildingRole(const Catalogue& types, const UnitType& type) {
  const bool makesUnits =
      std::any_of(type.builds.begin(), type.builds.end(), [&](int id) { return types[id].moves(); });
  if (makesUnits) return Role::Factory;
  if (type.assists) return Role::Assistant;
  if (type.extraction > 0) return Role::Extractor;
  if (isArmed(type)) return type.airBias > 0 ? Role::AirDefence : Role::Defence;
  if (type.isPlant && type.power >= type.radar / kUsefulRadar) return Role::Power;
  return type.radar >= kUsefulRadar ? Role::Radar : Role::Support;
}

Role mobileRole(const UnitType& type) {
  if (!type.builds.empty()) return Role::Builder;
  if (type.liftsMass > 0 && (type.flies() || !isArmed(type))) return Role::Transport;
  if (!isArmed(type)) return type.speed > kScoutSpeed && type.range == 0 ? Role::Scout : Role::Support;
  if (type.airBias > 0) return type.flies() ? Role::Fighter : Role::AntiAir;
  if (type.flies()) return type.dropsBombs ? Role::Bomber : Role::Gunship;
  return Role::Assault;
}

// A level is a factory and its products: two steps down the build tree.
void assignLevelsFrom(Catalogue& types, int start) {
  types[start].isStartUnit = true;
  for (std::deque<std::pair<int, int>> open{{start, 0}}; !open.empty(); open.pop_front()) {
    const auto [maker, depth] = open.front();
    for (int product : types[maker].builds) {
      types[product].isReplaceable = true;
      if (types[product].level > 0 || types[product].isStartUnit) continue;
      types[product].level = depth / 2 + 1;
      open.emplace_back(product, depth + 1);
    }
  }
}

// The other factions' start units are builders that nothing builds and that open a new part of the tree.
void assignLevels(Catalogue& types, int startType) {
  assignLevelsFrom(types, startType);
  std::vector<bool> buildable(types.size());
  for (const UnitType& type : types)
    for (int product : type.builds) buildable[product] = true;
  for (const UnitType& type : types) {
    const auto isNew = [&](int product) { return types[product].level == 0; };
    if (type.role == Role::Builder && !buildable[type.id] && !type.isStartUnit &&
        std::all_of(type.builds.begin(), type.builds.end(), isNew))
      assignLevelsFrom(types, type.id);
  }
}

void splitGroundRoles(Catalogue& types) {
  std::vector<bool> fights;
  for (const UnitType& type : types) fights.push_back(type.role == Role::Assault);
  const auto isPeer = [&](const UnitType& type) -> bool { return fights[type.id]; };
  const auto rangeOf = [](const UnitType& type) {
    return std::max(type.against[kSurface].range, type.against[kUnderwater].range);
  };
  for (UnitType& type : types) {
    if (!isPeer(type)) continue;
    const bool scouts =
        type.speed > kScoutSpeed && type.cost() < kScoutCost * median(types, type, isPeer, &UnitType::cost);
    type.role = scouts ? Role::Scout : groundRole(types, type, isPeer, rangeOf);
  }
}

}  // namespace

Role groundRole(const Catalogue& types, const UnitType& type,
                const std::function<bool(const UnitType&)>& isPeer,
                const std::function<float(const UnitType&)>& rangeOf) {
  const float range = median(types, type, isPeer, rangeOf),
              speed = median(types, type, isPeer, &UnitType::speed);
  if (rangeOf(type) >= kArtilleryRange * range) return Role::Artillery;
  if (rangeOf(type) >= kLongRange * range) return Role::LongRange;
  return type.speed >= kRaiderSpeed * speed ? Role::Raider : Role::Assault;
}

void assignRoles(Catalogue& types, int startType, const std::string& overruled) {
  for (UnitType& type : types) type.role = type.moves() ? mobileRole(type) : buildingRole(types, type);
  assignLevels(types, startType);
  splitGroundRoles(types);
  std::istringstream words(overruled);
  for (std::string name, role; words >> name >> role;) {
    const auto known = std::find(kRoleNames.begin(), kRoleNames.end(), role);
    for (UnitType& type : types)
      if (type.name == name && known != kRoleNames.end()) type.role = Role(known - kRoleNames.begin());
  }
}

}  // namespace cbr
