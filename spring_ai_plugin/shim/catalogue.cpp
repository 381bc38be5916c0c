#include "shim/catalogue.hpp"

#include <cstdlib>
#include <fstream>
#include <map>
#include <numeric>

#include "shim/roles.hpp"

namespace cbr {
namespace {

constexpr int kDefaultArmour = 0, kSquare = 8;
constexpr float kSecondsPerFrame = 1 / 30.0f, kBombingRun = 20;  // seconds
constexpr float kUsualWind = 0.74f;                              // of the map's strongest
constexpr float kManualUse = 0.4f;  // of the shots that a manual weapon could fire, since each costs energy
constexpr float kLobScatter = 10;   // times the scatter, for a shot that goes high into the air
constexpr float kStrayFire = 0.1f;  // of a weapon's damage to the layer that it hurts most

// The game's units in one layer: how many there are of each category and armour.
using Targets = std::map<std::pair<int, int>, int>;

// Games that run their economy from Lua describe it in a type's custom parameters, under keys like these.
float customNumber(const Engine& engine, int type, std::initializer_list<std::string_view> wanted) {
  std::vector<const char*> keys(engine->UnitDef_getCustomParams(engine.id, type, nullptr, nullptr)),
      values(keys);
  if (!keys.empty()) engine->UnitDef_getCustomParams(engine.id, type, keys.data(), values.data());
  for (size_t index = 0; index < keys.size(); ++index)
    if (std::count(wanted.begin(), wanted.end(), keys[index]))
      return text(values[index]) == "true" ? 1 : std::atof(values[index]);
  return 0;
}

void readEconomy(const Engine& engine, UnitType& type) {
  const int ai = engine.id, id = type.id, metal = engine.metal(), energy = engine.energy();
  const float strongest = engine->Map_getMaxWind(ai), upkeep = engine->UnitDef_getUpkeep(ai, id, energy);
  const float wind = std::max((engine->Map_getMinWind(ai) + strongest) / 2, kUsualWind * strongest);
  const float steady =
      engine->UnitDef_getResourceMake(ai, id, energy) - upkeep + customNumber(engine, id, {"income_energy"});
  const float byWind = engine->UnitDef_getWindResourceGenerator(ai, id, energy),
              byTide = engine->UnitDef_getTidalResourceGenerator(ai, id, energy);
  type.isPlant = steady + byWind + byTide > 0;
  type.power = steady + std::min(wind, byWind) + engine->Map_getTidalStrength(ai) * byTide;
  type.extraction = engine->UnitDef_getExtractsResource(ai, id, metal);
  if (type.extraction <= 0)
    type.extraction = customNumber(engine, id, {"metal_extractor", "metal_extractor_mult", "ismex"});
  type.switchesOff = engine->UnitDef_getMakesResource(ai, id, metal) > 0 && upkeep > 0;
  type.conversion = type.switchesOff ? upkeep : customNumber(engine, id, {"energyconv_capacity"});
  if (type.conversion <= 0)
    type.conversion = engine->Game_getRulesParamFloat(ai, (type.name + "_mm_capacity").c_str(), 0);
  type.metalStorage = engine->UnitDef_getStorage(ai, id, metal);
  type.energyStorage = engine->UnitDef_getStorage(ai, id, energy);
  type.needsVent = engine->UnitDef_isNeedGeo(ai, id);
}

void readMotion(const Engine& engine, UnitType& type) {
  const int ai = engine.id, id = type.id;
  type.speed = engine->UnitDef_getSpeed(ai, id);
  type.width = kSquare * engine->UnitDef_getXSize(ai, id);
  type.length = kSquare * engine->UnitDef_getZSize(ai, id);
  type.height = engine->UnitDef_getHeight(ai, id);
  type.mass = engine->UnitDef_isNotTransportable(ai, id) ? 1e9 : engine->UnitDef_getMass(ai, id);
  if (engine->UnitDef_getTransportCapacity(ai, id) > 0) {
    type.liftsMass = engine->UnitDef_getTransportMass(ai, id);
    type.liftsWidth = 2 * kSquare * engine->UnitDef_getTransportSize(ai, id);
  }
  if (engine->UnitDef_isAbleToFly(ai, id)) {
    type.motion = Motion::Air;
    type.circles = !engine->UnitDef_isHoverAttack(ai, id);
  } else if (engine->UnitDef_isMoveDataAvailable(ai, id)) {
    type.motion = Motion(std::clamp(engine->UnitDef_MoveData_getSpeedModClass(ai, id), 0, 3));
    if (type.motion != Motion::Ship) type.maxSlope = engine->UnitDef_MoveData_getMaxSlope(ai, id);
    if (type.motion != Motion::Hover)
      (type.motion == Motion::Ship ? type.minDepth : type.maxDepth) =
          engine->UnitDef_MoveData_getDepth(ai, id);
  } else {
    type.minDepth = engine->UnitDef_getMinWaterDepth(ai, id);
    type.maxDepth = engine->UnitDef_getMaxWaterDepth(ai, id);
  }
}

struct Damage {
  float mean = 0, highest = 0;
};

Damage damageTo(const Targets& targets, const std::vector<float>& damages, int categories) {
  std::vector<float> each;
  size_t all = 0;
  for (const auto& [kind, types] : targets) {
    all += types;
    if ((kind.first & categories) && kind.second < static_cast<int>(damages.size()))
      each.insert(each.end(), types, damages[kind.second]);
  }
  // A few types always have the categories or the armour of another layer.
  if (each.empty() || 2 * each.size() < all) return {};
  std::sort(each.begin(), each.end());
  return {std::accumulate(each.begin(), each.end(), 0.0f) / each.size(), each[each.size() * 9 / 10]};
}

std::vector<float> damagesOf(const Engine& engine, int weapon) {
  std::vector<float> damages(engine->WeaponDef_Damage_getTypes(engine.id, weapon, nullptr, 1 << 16));
  engine->WeaponDef_Damage_getTypes(engine.id, weapon, damages.data(), damages.size());
  return damages;
}

// A game without ships may still have units that wade.
float damageInWater(const Targets& targets, const std::vector<float>& damages, int categories) {
  return targets.empty() ? damages[kDefaultArmour] : damageTo(targets, damages, categories).mean;
}

Layer usualLayerOf(const Engine& engine, const UnitType& type) {
  if (type.motion != Motion::Ship) return type.flies() ? kAir : kSurface;
  return engine->UnitDef_MoveData_isSubMarine(engine.id, type.id) ? kUnderwater : kAfloat;
}

void readWeapon(const Engine& engine, UnitType& type, int mount, int startType,
                const std::array<Targets, kLayerCount>& targets) {
  const int ai = engine.id, weapon = engine->UnitDef_WeaponMount_getWeaponDef(ai, type.id, mount);
  const int categories = engine->UnitDef_WeaponMount_getOnlyTargetCategory(ai, type.id, mount);
  const std::string kind = text(engine->WeaponDef_getType(ai, weapon));
  const float range = engine->WeaponDef_getRange(ai, weapon);
  const float reload = std::max(engine->WeaponDef_getReload(ai, weapon), kSecondsPerFrame);
  const int salvo = engine->WeaponDef_getSalvoSize(ai, weapon),
            shots = engine->WeaponDef_getProjectilesPerShot(ai, weapon);
  const std::vector<float> damages = damagesOf(engine, weapon);
  if (!damages.empty()) type.damage += damages[kDefaultArmour] * (salvo * shots / reload);
  if (std::none_of(damages.begin(), damages.end(), [](float damage) { return damage > 1; })) return;
  type.range = std::max(type.range, range);
  type.aimsAtSurface |= (categories & engine->UnitDef_getCategory(ai, startType)) != 0;
  type.dropsBombs |= kind == "AircraftBomb";

  if (engine->WeaponDef_isShield(ai, weapon) || engine->WeaponDef_isParalyzer(ai, weapon) ||
      engine->WeaponDef_isStockpileable(ai, weapon) || engine->WeaponDef_getInterceptor(ai, weapon))
    return;
  const float blast = engine->WeaponDef_getAreaOfEffect(ai, weapon);
  if (engine->WeaponDef_isManualFire(ai, weapon) && kind != "AircraftBomb") {
    type.weapons.push_back(
        {range, kManualUse / reload, blast, 0, damages, categories, {true, false, false, true}});
    type.manualRange = range;
    type.manualCost = engine->WeaponDef_getCost(ai, weapon, engine.energy());
    return;
  }
  // The pulses of a steady beam share its damage, while each of a burst has all of it.
  const bool isSteady = kind == "BeamLaser" && !engine->WeaponDef_isBeamBurst(ai, weapon);
  const float rate =
      (isSteady ? 1 : salvo) * shots / (kind == "AircraftBomb" ? std::max(reload, kBombingRun) : reload);
  const bool isTorpedo = kind == "TorpedoLauncher" && !engine->WeaponDef_isSubMissile(ai, weapon);
  const Damage onSurface = isTorpedo ? Damage{} : damageTo(targets[kSurface], damages, categories);
  const Damage inAir =
      isTorpedo || kind == "AircraftBomb" ? Damage{} : damageTo(targets[kAir], damages, categories);
  type.airBias += rate * (inAir.mean - 1.5f * onSurface.highest);
  const bool swims = engine->WeaponDef_isWaterWeapon(ai, weapon);
  const std::array<float, kLayerCount> harm{
      onSurface.mean, inAir.mean, swims ? damageInWater(targets[kUnderwater], damages, categories) : 0,
      isTorpedo ? damageInWater(targets[kAfloat], damages, categories) : onSurface.mean};
  const bool isSure =
      kind == "BeamLaser" || kind == "LightningCannon" || engine->WeaponDef_isTracks(ai, weapon);
  const float flight =
      range * kSecondsPerFrame / std::max(engine->WeaponDef_getProjectileSpeed(ai, weapon), 1.0f);
  const bool lobs = engine->UnitDef_getHighTrajectoryType(ai, type.id) == 1 ||
                    engine->WeaponDef_getHighTrajectory(ai, weapon) == 1;
  const float scatter =
      (engine->WeaponDef_getAccuracy(ai, weapon) + engine->WeaponDef_getSprayAngle(ai, weapon)) *
      (lobs ? kLobScatter : 1);
  type.weapons.push_back({range, rate, blast, isSure ? 0 : flight, damages, categories, {}, scatter});
  for (int layer = 0; layer < kLayerCount; ++layer) {
    if (harm[layer] <= std::max(1.0f, kStrayFire * *std::max_element(harm.begin(), harm.end()))) continue;
    type.weapons.back().reaches[layer] = true;
    // The range is that of the main weapon, since a unit that keeps to a side arm's does little.
    Firepower& total = type.against[layer];
    if (harm[layer] * rate > total.damage || (harm[layer] * rate > total.damage / 2 && range > total.range))
      total.range = range;
    total.damage += harm[layer] * rate;
  }
}

}  // namespace

Catalogue readCatalogue(const Engine& engine, int startType) {
  const int ai = engine.id, count = engine->getUnitDefs(ai, nullptr, 1 << 16);
  Catalogue types(count + 1);
  std::array<Targets, kLayerCount> targets;
  for (int id = 1; id <= count; ++id) {
    UnitType& type = types[id];
    type.id = id;
    type.name = text(engine->UnitDef_getName(ai, id));
    type.title = text(engine->UnitDef_getHumanName(ai, id));
    type.metal = engine->UnitDef_getCost(ai, id, engine.metal());
    type.energy = engine->UnitDef_getCost(ai, id, engine.energy());
    type.health = engine->UnitDef_getHealth(ai, id);
    type.buildTime = engine->UnitDef_getBuildTime(ai, id);
    type.buildPower = engine->UnitDef_getBuildSpeed(ai, id);
    type.buildRange = engine->UnitDef_getBuildDistance(ai, id);
    type.reclaims = engine->UnitDef_isAbleToReclaim(ai, id);
    type.assists = engine->UnitDef_isAbleToAssist(ai, id);
    type.sight = engine->UnitDef_getLosRadius(ai, id);
    type.radar = engine->UnitDef_getRadarRadius(ai, id);
    type.limit = engine->UnitDef_getMaxThisUnit(ai, id);
    for (int product : engine.buildOptions(id))
      if (product >= 1 && product <= count) type.builds.push_back(product);
    readEconomy(engine, type);
    readMotion(engine, type);
    type.category = engine->UnitDef_getCategory(ai, id), type.armour = engine->UnitDef_getArmorType(ai, id);
    type.hidesHealth = engine->UnitDef_isHideDamage(ai, id);
    type.disguise = std::max(engine->UnitDef_getDecoyDef(ai, id), 0);
    if (const int explosion = engine->UnitDef_getDeathExplosion(ai, id); explosion >= 0)
      type.explosion = {0,
                        0,
                        engine->WeaponDef_getAreaOfEffect(ai, explosion),
                        0,
                        damagesOf(engine, explosion),
                        ~0,
                        {true, false, true, true}};
    if (type.moves()) ++targets[usualLayerOf(engine, type)][{type.category, type.armour}];
  }
  for (int id = 1; id <= count; ++id)
    for (int mount = 0; mount < engine->UnitDef_getWeaponMounts(ai, id); ++mount)
      readWeapon(engine, types[id], mount, startType, targets);
  std::string overruled;
  std::getline(std::ifstream(engine.option("roles")), overruled);
  assignRoles(types, startType, overruled);
  return types;
}

}  // namespace cbr
