#include "fake_world.hpp"

#include <algorithm>
#include <cstring>
#include <iostream>
#include <vector>

#include "AISCommands.h"

World world;

namespace {

constexpr int kMetal = 0, kEnergy = 1;
constexpr float kMaxHealth = 200;
constexpr int kRestrictedType = 3, kForbiddenType = 9;  // by the host if the script says so; by the game
const std::string kLuaAIs = "return { { name = 'Simple', desc = 'Not KAIK' } }";

struct Definition {
  const char* name;
  float speed, range;
  std::vector<int> builds;
};

// A unit type's id is its place here, from 1. An armed type has one weapon, which has the same id.
const std::vector<Definition> kDefinitions = {
    {"chief", 40, 300, {2, 3}}, {"mine", 0, 0, {}},      {"yard", 0, 0, {4, 5, 6, 7}},
    {"tank", 60, 300, {}},      {"buggy", 100, 200, {}}, {"mortar", 50, 700, {}},
    {"mason", 50, 0, {2, 8}},   {"works", 0, 0, {9}},    {"titan", 40, 400, {}},
};

const Definition& definition(int type) { return kDefinitions.at(type - 1); }

template <typename Value>
int copyOut(const std::vector<Value>& values, Value* out, int capacity) {
  const int count = std::min<int>(values.size(), capacity);
  if (out) std::copy_n(values.begin(), count, out);
  return count;
}

bool canSee(int ai, int team) { return team == ai || world.seats.at(ai).seesAll; }

char noticed(int team, int id) {
  const auto& by = world.units.at(id).noticed;
  return by.count(team) ? by.at(team) : 'n';
}

template <typename Belongs>
int listUnits(int* out, int capacity, Belongs belongs) {
  std::vector<int> ids;
  for (const auto& [id, unit] : world.units)
    if (belongs(id, unit)) ids.push_back(id);
  std::reverse(ids.begin(), ids.end());  // the engine promises no order
  return copyOut(ids, out, capacity);
}

int listEnemies(int ai, const char* senses, int* out, int capacity) {
  return listUnits(out, capacity, [&](int id, const Unit& unit) {
    return unit.team != ai && !unit.neutral &&
           (canSee(ai, unit.team) || std::strchr(senses, noticed(ai, id)));
  });
}

// Prints an order, or answers a question about one enemy's sight, as lua/referee.lua does.
int referee(int ai, int, int, int topic, void* data) {
  if (const auto* order = static_cast<const SCustomUnitCommand*>(data); topic == COMMAND_UNIT_CUSTOM)
    std::cout << ai << " order " << order->unitId << " " << order->cmdId << "\n";
  if (topic != COMMAND_CALL_LUA_RULES) return 0;
  const auto* call = static_cast<const SCallLuaRulesCommand*>(data);
  std::vector<float> fields(call->inSize / 4 - 1);
  std::memcpy(fields.data(), call->inData + 4, call->inSize - 4);
  world.rules["spring_cbr_sight_frame"] = fields[0];
  world.sightAnswer.clear();
  for (size_t i = 3; i < fields.size(); ++i) world.sightAnswer += noticed(fields[2], fields[i]);
  return 0;
}

// As in the engine, a unit in the fog gives nothing away.
Unit seen(int ai, int id) {
  const Unit& unit = world.units.at(id);
  return canSee(ai, unit.team) ? unit : Unit{-1, -1, 0, 0, -1, false};
}

void answerForMatch(SSkirmishAICallback& api) {
  api.SkirmishAI_getTeamId = api.Game_getMyAllyTeam = [](int ai) { return ai; };
  api.SkirmishAI_OptionValues_getValueByKey = [](int ai, const char* key) {
    const auto& options = world.seats.at(ai).options;
    return options.count(key) ? options.at(key).c_str() : nullptr;
  };
  api.Log_log = [](int ai, const char* line) { std::cout << ai << " " << line << "\n"; };
  api.Cheats_setEnabled = [](int ai, bool enabled) {
    world.seats.at(ai).seesAll = enabled;
    return true;
  };
  api.Cheats_isEnabled = [](int ai) { return world.seats.at(ai).seesAll; };
  api.getResourceByName = [](int, const char* name) { return name[0] == 'M' ? kMetal : kEnergy; };
  api.Mod_getHumanName = [](int) { return "Fake Game 1"; };
  api.Map_getName = [](int) { return "Fake Map 1"; };
  api.Map_getWidth = [](int) { return 256; };
  api.Map_getResourceMapRaw = [](int, int, short* out, int capacity) {
    return copyOut<short>({255}, out, capacity);
  };
  api.Map_getHeight = [](int) { return 128; };
  api.Map_getElevationAt = [](int, float, float) { return 0.0f; };
  api.Game_getRulesParamFloat = [](int, const char* name, float otherwise) {
    return world.rules.count(name) ? world.rules.at(name) : otherwise;
  };
  api.Game_getRulesParamString = [](int, const char*, const char*) { return world.sightAnswer.c_str(); };
  api.Engine_handleCommand = referee;
  api.Game_getCurrentFrame = [](int) { return world.frame; };
  api.Game_getSetupScript = [](int) { return world.script.c_str(); };
  api.Game_getTeamAllyTeam = [](int, int team) { return team; };
  api.Game_getTeamSide = [](int, int team) { return team == 1 ? "blue" : "red"; };
  api.Game_getTeamIncomeMultiplier = [](int, int team) { return team == 2 ? 1.5f : 1.0f; };
  api.SkirmishAI_Info_getValueByKey = [](int, const char*) { return "AdaptiveAAI"; };
  api.Engine_Version_getFull = [](int) { return world.version.c_str(); };
  api.Mod_getHash = [](int) { return -2; };
  api.Map_getHash = [](int) { return 0xabc; };
  api.File_getSize = [](int, const char*) { return static_cast<int>(kLuaAIs.size()); };
  api.File_getContent = [](int, const char*, void* out, int capacity) {
    return kLuaAIs.copy(static_cast<char*>(out), capacity) == kLuaAIs.size();
  };
  api.Game_getTeamResourceCurrent = [](int ai, int team, int resource) {
    return canSee(ai, team) ? (team + 1) * (resource == kMetal ? 100.0f : 700.0f) : -1.0f;
  };
  api.Game_getTeamResourceIncome = [](int ai, int team, int resource) {
    return canSee(ai, team) ? (team + 1) * (resource == kMetal ? 2.5f : 30.0f) : -1.0f;
  };
}

void answerForUnits(SSkirmishAICallback& api) {
  api.getFriendlyUnits = api.getTeamUnits = [](int ai, int* out, int capacity) {
    return listUnits(out, capacity, [&](int, const Unit& unit) { return unit.team == ai && !unit.neutral; });
  };
  api.getEnemyUnits = [](int ai, int* out, int capacity) { return listEnemies(ai, "s", out, capacity); };
  api.getEnemyUnitsInRadarAndLos = [](int ai, int* out, int capacity) {
    return listEnemies(ai, "sr", out, capacity);
  };
  api.getNeutralUnits = [](int ai, int* out, int capacity) {
    return listUnits(out, capacity,
                     [&](int, const Unit& unit) { return unit.neutral && canSee(ai, unit.team); });
  };
  api.Unit_getDef = [](int ai, int id) { return seen(ai, id).type; };
  api.Unit_getTeam = api.Unit_getAllyTeam = [](int ai, int id) { return seen(ai, id).team; };
  api.Unit_getHealth = [](int ai, int id) { return seen(ai, id).health * kMaxHealth; };
  api.Unit_getMaxHealth = [](int, int) { return kMaxHealth; };
  api.Unit_isBeingBuilt = [](int ai, int id) { return !seen(ai, id).built; };
  api.Unit_getPos = [](int ai, int id, float* out) {
    copyOut<float>({seen(ai, id).x, 60, seen(ai, id).z}, out, 3);
  };
}

template <typename... Functions>
void zero(Functions&... functions) {
  ((functions = [](auto... arguments) { return decltype(Functions()(arguments...)){}; }), ...);
}

void answerForDefinitions(SSkirmishAICallback& api) {
  api.getUnitDefs = [](int, int*, int) { return static_cast<int>(kDefinitions.size()); };
  api.UnitDef_getName = api.UnitDef_getHumanName = [](int, int type) { return definition(type).name; };
  api.UnitDef_getBuildOptions = [](int, int type, int* out, int capacity) {
    return copyOut(definition(type).builds, out, capacity);
  };
  api.UnitDef_getCost = [](int, int type, int resource) {
    return type * (resource == kMetal ? 50.f : 300.f);
  };
  api.UnitDef_getHealth = [](int, int) { return kMaxHealth; };
  api.getUnitDefByName = [](int, const char* name) {
    for (size_t type = 1; type <= kDefinitions.size(); ++type)
      if (std::strcmp(definition(type).name, name) == 0) return static_cast<int>(type);
    return -1;
  };
  api.UnitDef_getMaxThisUnit = [](int, int type) {
    return type == kRestrictedType || type == kForbiddenType ? 0 : 5;
  };
  api.UnitDef_getBuildTime = [](int, int type) { return type * 600.f; };
  api.UnitDef_getBuildSpeed = [](int, int type) { return definition(type).builds.empty() ? 0 : 300.f; };
  api.UnitDef_getLosRadius = [](int, int) { return 450.f; };
  api.UnitDef_getSpeed = [](int, int type) { return definition(type).speed; };
  api.UnitDef_getCategory = [](int, int) { return 1; };
  api.UnitDef_isMoveDataAvailable = [](int, int type) { return definition(type).speed > 0; };
  api.UnitDef_isAbleToFly = api.UnitDef_isAbleToAssist = [](int, int) { return false; };
  api.UnitDef_MoveData_getSpeedModClass = api.UnitDef_getRadarRadius = [](int, int) { return 0; };
  api.UnitDef_getResourceMake = api.UnitDef_getUpkeep = api.UnitDef_getWindResourceGenerator =
      api.UnitDef_getTidalResourceGenerator = [](int, int, int) { return 0.0f; };
  api.UnitDef_getExtractsResource = [](int, int type, int) { return type == 2 ? 1.0f : 0.0f; };
  api.UnitDef_getWeaponMounts = [](int, int type) { return definition(type).range > 0 ? 1 : 0; };
  api.UnitDef_WeaponMount_getWeaponDef = [](int, int type, int) { return type; };
  api.UnitDef_WeaponMount_getOnlyTargetCategory = [](int, int, int) { return 1; };
  api.WeaponDef_getRange = [](int, int weapon) { return definition(weapon).range; };
  api.WeaponDef_getReload = [](int, int) { return 4.f; };
  api.WeaponDef_getSalvoSize = [](int, int) { return 3; };
  api.WeaponDef_getProjectilesPerShot = [](int, int) { return 2; };
  api.WeaponDef_getType = [](int, int) { return "Cannon"; };
  zero(api.UnitDef_getBuildDistance, api.UnitDef_isAbleToReclaim, api.UnitDef_getCustomParams,
       api.Map_getMaxWind, api.Map_getMinWind, api.Map_getTidalStrength, api.UnitDef_getMakesResource,
       api.UnitDef_getStorage, api.UnitDef_isNeedGeo, api.UnitDef_getXSize, api.UnitDef_getZSize,
       api.UnitDef_getHeight, api.UnitDef_isNotTransportable, api.UnitDef_getMass,
       api.UnitDef_getTransportCapacity, api.UnitDef_MoveData_getMaxSlope, api.UnitDef_MoveData_getDepth,
       api.UnitDef_getMinWaterDepth, api.UnitDef_getMaxWaterDepth, api.UnitDef_getArmorType,
       api.WeaponDef_isShield, api.WeaponDef_isParalyzer, api.WeaponDef_isStockpileable,
       api.WeaponDef_getInterceptor, api.WeaponDef_isManualFire, api.WeaponDef_isWaterWeapon,
       api.WeaponDef_getAreaOfEffect, api.WeaponDef_isTracks, api.WeaponDef_getProjectileSpeed,
       api.UnitDef_isHideDamage, api.UnitDef_getDecoyDef, api.UnitDef_getDeathExplosion,
       api.UnitDef_getHighTrajectoryType, api.WeaponDef_getHighTrajectory, api.WeaponDef_getAccuracy,
       api.WeaponDef_getSprayAngle);
  api.WeaponDef_Damage_getTypes = [](int, int, float* out, int capacity) {
    return copyOut<float>({50, 7}, out, capacity);
  };
}

// A flat map without features, and an economy that stands still.
void answerForThePlanner(SSkirmishAICallback& api) {
  zero(api.Map_getSlopeMap, api.Map_getWaterDamage, api.Map_getExtractorRadius, api.getFeaturesIn,
       api.Unit_getCurrentCommands, api.Unit_getBuildProgress, api.Unit_getBuildingFacing,
       api.Economy_getIncome, api.Economy_getPull, api.UnitDef_MoveData_isSubMarine);
  api.Map_getSpeedModMap = [](int, int, float* out, int count) {
    return std::fill_n(out, count, 1.0f), count;
  };
  api.Map_isPossibleToBuildAt = [](int, int, float*, int) { return true; };
  api.Economy_getCurrent = api.Economy_getStorage = [](int, int) { return 1000.0f; };
  api.Unit_getLimit = api.Unit_getMax = [](int) { return 500; };
  api.Game_getTeams = [](int) { return 9; };
}

}  // namespace

SSkirmishAICallback worldCallbacks() {
  SSkirmishAICallback api{};
  answerForMatch(api);
  answerForUnits(api);
  answerForDefinitions(api);
  answerForThePlanner(api);
  return api;
}
