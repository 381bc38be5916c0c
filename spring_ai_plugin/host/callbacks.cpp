#include "host/callbacks.hpp"

#include <cstring>

#include "AISCommands.h"
#include "Sim/Units/CommandAI/Command.h"
#include "host/team.hpp"

namespace cbr {
namespace {

std::filesystem::path ownFolder, gameConfig;

// The server's thread would deliver an order a varying number of frames late.
int orderThroughReferee(int /*ai*/, int unit, int /*group*/, void* data) {
  const auto* order = static_cast<const RawCommand*>(data);
  std::vector<float> fields{float(unit), float(order->id[0]), float(order->options)};
  fields.insert(fields.end(), order->params, order->params + order->numParams);
  team.engine.tellReferee("CBR1", fields);
  return 0;
}

bool locatePath(int, char* path, int capacity, const char* const name, bool writable, bool, bool, bool) {
  std::filesystem::path found = std::strncmp(name, "cfg/mod/", 8) == 0 ? gameConfig : ownFolder / name;
  // AAI's analysis of the map takes a third of a second, so matches can share it.
  const std::filesystem::path shared = team.engine.option("analysis");
  if (!shared.empty() && (std::strstr(name, "_mapcache.dat") || std::strstr(name, "_continent.dat")))
    found = shared / found.filename();
  std::error_code ignored;
  if (writable) std::filesystem::create_directories(found.parent_path(), ignored);
  return std::snprintf(path, capacity, "%s", found.c_str()) < capacity;
}

// When a game has no building of some kind, AAI may still ask where to put it, and the engine crashes.
bool canBuildAt(int ai, int type, float* site, int facing) {
  return type > 0 && team.engine->Map_isPossibleToBuildAt(ai, type, site, facing);
}

}  // namespace

const SSkirmishAICallback* callbacksForAAI(const Engine& engine, const std::filesystem::path& folder,
                                           const std::filesystem::path& config, bool lockstep) {
  static SSkirmishAICallback table = *engine.api;
  ownFolder = folder;
  gameConfig = config;
  table.DataDirs_locatePath = locatePath;
  table.Map_isPossibleToBuildAt = canBuildAt;
  if (lockstep) table.Engine_executeCommand = orderThroughReferee;
  return &table;
}

}  // namespace cbr
