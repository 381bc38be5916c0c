#include "host/steering/worth.hpp"

#include <optional>

namespace cbr {
namespace {

constexpr float kUsualRange = 300, kUsualSpeed = 60, kUsualHealth = 600;  // only to keep the numbers near 1
constexpr float kShortestReload = 1 / 30.0f, kBombingRun = 20;            // seconds
constexpr float kUsefulRange = 1.25f;                                     // times the unit's own sight
constexpr float kManualWeaponBonus = 1.5f;

int groundCategories() {
  int categories = 0;
  for (const UnitType& type : *team.catalogue)
    if (type.isStartUnit) categories |= team.engine->UnitDef_getCategory(team.engine.id, type.id);
  return categories;
}

Weapons readWeapons(int type) {
  const Engine& engine = team.engine;
  static const int ground = groundCategories();
  Weapons found;
  for (int mount = 0; mount < engine->UnitDef_getWeaponMounts(engine.id, type); ++mount) {
    const int weapon = engine->UnitDef_WeaponMount_getWeaponDef(engine.id, type, mount);
    const float range = engine->WeaponDef_getRange(engine.id, weapon);
    float damage = 0;
    engine->WeaponDef_Damage_getTypes(engine.id, weapon, &damage, 1);
    if (engine->WeaponDef_isManualFire(engine.id, weapon)) {
      found.manualRange = range;
      found.manualCost = engine->WeaponDef_getCost(engine.id, weapon, engine.energy());
    } else if (damage > 1 && !engine->WeaponDef_isParalyzer(engine.id, weapon) &&
               !engine->WeaponDef_isWaterWeapon(engine.id, weapon) &&
               !engine->WeaponDef_isStockpileable(engine.id, weapon) &&
               (engine->UnitDef_WeaponMount_getOnlyTargetCategory(engine.id, type, mount) & ground)) {
      // The pulses of a beam share its damage.
      const std::string kind = text(engine->WeaponDef_getType(engine.id, weapon));
      const int shots = (kind == "BeamLaser" ? 1 : engine->WeaponDef_getSalvoSize(engine.id, weapon)) *
                        engine->WeaponDef_getProjectilesPerShot(engine.id, weapon);
      const float pause = kind == "AircraftBomb" ? kBombingRun : kShortestReload;
      found.damage += damage * shots / std::max(engine->WeaponDef_getReload(engine.id, weapon), pause);
      found.range = std::max(found.range, range);
    }
  }
  return found;
}

}  // namespace

const Weapons& weaponsOf(const UnitType& type) {
  static std::vector<std::optional<Weapons>> known(team.catalogue->size());
  if (!known[type.id]) known[type.id] = readWeapons(type.id);
  return *known[type.id];
}

float strengthOf(const UnitType& type, float health) {
  const Weapons& weapons = weaponsOf(type);
  return std::sqrt(std::max(health, 0.0f) * weapons.damage * std::min(weapons.range / kUsualRange, 2.0f)) *
         (weapons.manualRange > 0 ? kManualWeaponBonus : 1);
}

float worthOf(const UnitType& type) {
  const Weapons& weapons = weaponsOf(type);
  const float bare = std::sqrt(type.health * weapons.damage) / std::max(costOf(type), 1.0f);
  // An aircraft's range and speed do not compare with those on the ground.
  if (type.motion == "air") return bare;
  const float range = std::min(weapons.range, kUsefulRange * type.sight);
  return bare * std::pow(range / kUsualRange, team.strategy[RANGE_WORTH]) *
         std::pow(type.speed > 0 ? type.speed / kUsualSpeed : 1, team.strategy[SPEED_WORTH]) *
         std::pow(type.health / kUsualHealth, team.strategy[HEALTH_WORTH]);
}

float powerOf(const UnitType& type) {
  const Engine& engine = team.engine;
  const int ai = engine.id, energy = engine.energy();
  const float wind = (engine->Map_getMinWind(ai) + engine->Map_getMaxWind(ai)) / 2;
  return engine->UnitDef_getResourceMake(ai, type.id, energy) -
         engine->UnitDef_getUpkeep(ai, type.id, energy) +
         std::min(wind, engine->UnitDef_getWindResourceGenerator(ai, type.id, energy));
}

}  // namespace cbr
