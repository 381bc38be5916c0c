#include "host/callbacks.hpp"

#include <cstring>

#include "AISCommands.h"
#include "Sim/Units/CommandAI/Command.h"
#include "host/steering/steering.hpp"
#include "host/team.hpp"
#include "shim/metal_map.hpp"

namespace cbr {
namespace {

std::filesystem::path ownFolder, gameConfig, sharedAnalysis;
std::vector<bool> buildable;  // by unit type

// The server's thread would deliver an order a varying number of frames late.
int orderThroughReferee(int /*ai*/, int unit, int /*group*/, void* data) {
  const auto* order = static_cast<const RawCommand*>(data);
  std::vector<float> fields{float(unit), float(order->id[0]), float(order->options)};
  fields.insert(fields.end(), order->params, order->params + order->numParams);
  team.engine.tellReferee("CBR1", fields);
  return 0;
}

int (*orderPath)(int ai, int unit, int group, void* data);

int orderUnlessOverruled(int ai, int unit, int group, void* data) {
  const bool isOverruled = static_cast<const RawCommand*>(data)->id[0] != CMD_FIRE_STATE && isPlanned(unit);
  return isOverruled ? 0 : orderPath(ai, unit, group, data);
}

bool locatePath(int, char* path, int capacity, const char* const name, bool writable, bool, bool, bool) {
  std::filesystem::path found = std::strncmp(name, "cfg/mod/", 8) == 0 ? gameConfig : ownFolder / name;
  if (!sharedAnalysis.empty() && (std::strstr(name, "_mapcache.dat") || std::strstr(name, "_continent.dat")))
    found = sharedAnalysis / found.filename();
  std::error_code ignored;
  if (writable) std::filesystem::create_directories(found.parent_path(), ignored);
  return std::snprintf(path, capacity, "%s", found.c_str()) < capacity;
}

// When a game has no building of some kind, AAI may still ask where to put it, and the engine crashes.
bool canBuildAt(int ai, int type, float* site, int facing) {
  return type > 0 && team.engine->Map_isPossibleToBuildAt(ai, type, site, facing);
}

void markBuildable(const UnitType& type) {
  buildable[type.id] = true;
  for (int product : type.builds)
    if (!buildable[product] && !team.type(product).isDisabled()) markBuildable(team.type(product));
}

// AAI would go on ordering a disabled type for ever. So it sees a build tree without those, and without
// whatever only they lead to.
int allowedBuildOptions(int, int type, int* products, int capacity) {
  int count = 0;
  for (int product : team.type(type).builds) {
    if (!buildable[type] || team.type(product).isDisabled()) continue;
    if (products && count < capacity) products[count] = product;
    ++count;
  }
  return products ? std::min(count, capacity) : count;
}

void hideDisabledTypes(SSkirmishAICallback& table) {
  const Catalogue& types = *team.catalogue;
  if (std::none_of(types.begin(), types.end(),
                   [](const UnitType& type) { return type.isDisabled() && type.level > 0; }))
    return;
  buildable.assign(types.size(), false);
  for (const UnitType& type : types)
    if (type.isStartUnit) markBuildable(type);
  table.UnitDef_getBuildOptions = allowedBuildOptions;
}

}  // namespace

const SSkirmishAICallback* callbacksForAAI(const Engine& engine, const std::filesystem::path& folder,
                                           const std::filesystem::path& config, bool lockstep) {
  static SSkirmishAICallback table = *engine.api;
  ownFolder = folder;
  gameConfig = config;
  // AAI's analysis of the map takes a third of a second, so matches with the same metal can share it.
  sharedAnalysis = engine.option("analysis");
  if (!sharedAnalysis.empty()) sharedAnalysis /= std::to_string(MetalMap(engine).hash());
  hideDisabledTypes(table);
  table.DataDirs_locatePath = locatePath;
  table.Map_isPossibleToBuildAt = canBuildAt;
  orderPath = lockstep ? orderThroughReferee : engine->Engine_executeCommand;
  table.Engine_executeCommand = orderUnlessOverruled;
  return &table;
}

}  // namespace cbr
