#include "shim/catalogue.hpp"

#include <algorithm>
#include <deque>
#include <map>

namespace cbr {
namespace {

constexpr float kScoutSpeed = 120;  // above this, AAI takes a ground unit for a scout
constexpr float kArtilleryRange = 1.6f, kLongRange = 1.15f, kRaiderSpeed = 1.2f;  // times the level's median
constexpr int kDefaultArmour = 0;
constexpr float kSecondsPerFrame = 1 / 30.0f;

struct Arms {
  float range = 0, damage = 0;
  bool hitsSurface = false, dropsBombs = false;
};

std::string motionOf(const Engine& engine, int type) {
  if (engine->UnitDef_isAbleToFly(engine.id, type)) return "air";
  if (!engine->UnitDef_isMoveDataAvailable(engine.id, type)) return "static";
  const char* names[] = {"vehicle", "bot", "hover", "ship"};
  return names[std::clamp(engine->UnitDef_MoveData_getSpeedModClass(engine.id, type), 0, 3)];
}

float shotsPerSecond(const Engine& engine, int weapon) {
  const float reload = std::max(engine->WeaponDef_getReload(engine.id, weapon), kSecondsPerFrame);
  return engine->WeaponDef_getSalvoSize(engine.id, weapon) *
         engine->WeaponDef_getProjectilesPerShot(engine.id, weapon) / reload;
}

Arms armsOf(const Engine& engine, int type, int surfaceCategories) {
  Arms arms;
  for (int mount = 0; mount < engine->UnitDef_getWeaponMounts(engine.id, type); ++mount) {
    const int weapon = engine->UnitDef_WeaponMount_getWeaponDef(engine.id, type, mount);
    std::vector<float> damages(engine->WeaponDef_Damage_getTypes(engine.id, weapon, nullptr, 1 << 16));
    engine->WeaponDef_Damage_getTypes(engine.id, weapon, damages.data(), damages.size());
    if (!damages.empty()) arms.damage += damages[kDefaultArmour] * shotsPerSecond(engine, weapon);
    if (std::none_of(damages.begin(), damages.end(), [](float damage) { return damage > 1; })) continue;
    arms.range = std::max(arms.range, engine->WeaponDef_getRange(engine.id, weapon));
    arms.hitsSurface |=
        (engine->UnitDef_WeaponMount_getOnlyTargetCategory(engine.id, type, mount) & surfaceCategories) != 0;
    arms.dropsBombs |= text(engine->WeaponDef_getType(engine.id, weapon)) == "AircraftBomb";
  }
  return arms;
}

std::string buildingRole(const Engine& engine, const UnitType& type, const Arms& arms) {
  const int ai = engine.id, energy = engine.energy();
  const float power = engine->UnitDef_getResourceMake(ai, type.id, energy) -
                      engine->UnitDef_getUpkeep(ai, type.id, energy) +
                      engine->UnitDef_getWindResourceGenerator(ai, type.id, energy) +
                      20 * engine->UnitDef_getTidalResourceGenerator(ai, type.id, energy);
  if (!type.builds.empty()) return "factory";
  if (engine->UnitDef_isAbleToAssist(ai, type.id)) return "assistant";
  if (engine->UnitDef_getExtractsResource(ai, type.id, engine.metal()) > 0) return "extractor";
  if (arms.range > 0) return arms.hitsSurface ? "defence" : "air_defence";
  if (power >= 10) return "power";
  return engine->UnitDef_getRadarRadius(ai, type.id) > 0 ? "radar" : "support";
}

std::string mobileRole(const UnitType& type, const Arms& arms) {
  const bool flies = type.motion == "air";
  if (!type.builds.empty()) return "builder";
  if (type.speed > kScoutSpeed && (!flies || arms.range == 0)) return "scout";
  if (arms.range == 0) return "support";
  if (flies) return arms.dropsBombs ? "bomber" : arms.hitsSurface ? "gunship" : "fighter";
  return arms.hitsSurface ? "assault" : "anti_air";
}

// A level is a factory and its products: two steps down the build tree.
void assignLevelsFrom(Catalogue& types, int start) {
  types[start].isStartUnit = true;
  for (std::deque<std::pair<int, int>> open{{start, 0}}; !open.empty(); open.pop_front()) {
    const auto [maker, depth] = open.front();
    for (int product : types[maker].builds) {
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
    if (type.role == "builder" && !buildable[type.id] && !type.isStartUnit &&
        std::all_of(type.builds.begin(), type.builds.end(), isNew))
      assignLevelsFrom(types, type.id);
  }
}

float median(const std::vector<UnitType*>& peers, decltype(&UnitType::range) field) {
  std::vector<float> values;
  for (const UnitType* peer : peers) values.push_back(peer->*field);
  std::sort(values.begin(), values.end());
  return values[(values.size() - 1) / 2];
}

void splitGroundRoles(Catalogue& types) {
  std::map<std::pair<int, bool>, std::vector<UnitType*>> peerGroups;
  for (UnitType& type : types)
    if (type.role == "assault") peerGroups[{type.level, type.motion == "ship"}].push_back(&type);
  for (const auto& [key, peers] : peerGroups) {
    const float range = median(peers, &UnitType::range), speed = median(peers, &UnitType::speed);
    for (UnitType* type : peers) {
      if (type->range >= kArtilleryRange * range)
        type->role = "artillery";
      else if (type->range >= kLongRange * range)
        type->role = "long_range";
      else if (type->speed >= kRaiderSpeed * speed)
        type->role = "raider";
    }
  }
}

}  // namespace

Catalogue readCatalogue(const Engine& engine, int startType) {
  const int ai = engine.id;
  Catalogue types(engine->getUnitDefs(ai, nullptr, 1 << 16) + 1);
  const int surfaceCategories = engine->UnitDef_getCategory(ai, startType);
  for (int id = 1; id < static_cast<int>(types.size()); ++id) {
    UnitType& type = types[id];
    const Arms arms = armsOf(engine, id, surfaceCategories);
    type.id = id;
    type.name = text(engine->UnitDef_getName(ai, id));
    type.title = text(engine->UnitDef_getHumanName(ai, id));
    type.motion = motionOf(engine, id);
    type.metal = engine->UnitDef_getCost(ai, id, engine.metal());
    type.energy = engine->UnitDef_getCost(ai, id, engine.energy());
    type.health = engine->UnitDef_getHealth(ai, id);
    type.speed = engine->UnitDef_getSpeed(ai, id);
    type.range = arms.range;
    type.damage = arms.damage;
    type.buildTime = engine->UnitDef_getBuildTime(ai, id);
    type.buildPower = engine->UnitDef_getBuildSpeed(ai, id);
    type.sight = engine->UnitDef_getLosRadius(ai, id);
    type.isDisabled = engine->UnitDef_getMaxThisUnit(ai, id) <= 0;
    type.builds = engine.buildOptions(id);
    const auto unknown = [&](int product) {
      return product < 1 || product >= static_cast<int>(types.size());
    };
    type.builds.erase(std::remove_if(type.builds.begin(), type.builds.end(), unknown), type.builds.end());
    type.role = type.motion == "static" ? buildingRole(engine, type, arms) : mobileRole(type, arms);
  }
  assignLevels(types, startType);
  splitGroundRoles(types);
  return types;
}

}  // namespace cbr
