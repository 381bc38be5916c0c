// One AI's handle on the engine.
#pragma once

#include <algorithm>
#include <array>
#include <climits>
#include <string>
#include <vector>

#include "AISCommands.h"
#include "SSkirmishAICallback.h"

namespace cbr {

inline std::string text(const char* maybeNull) { return maybeNull ? maybeNull : ""; }

struct Engine {
  int id;
  const SSkirmishAICallback* api;
  // On this engine AAI must keep playing as in the published matches, faults included.
  bool freezesAAI = true;

  const SSkirmishAICallback* operator->() const { return api; }
  int team() const { return api->SkirmishAI_getTeamId(id); }
  int metal() const { return api->getResourceByName(id, "Metal"); }
  int energy() const { return api->getResourceByName(id, "Energy"); }
  std::string option(const char* key) const {
    return text(api->SkirmishAI_OptionValues_getValueByKey(id, key));
  }
  std::vector<int> buildOptions(int type) const {
    std::vector<int> products(api->UnitDef_getBuildOptions(id, type, nullptr, 1 << 16));
    api->UnitDef_getBuildOptions(id, type, products.data(), products.size());
    return products;
  }
  // The ids that one of the engine's lists holds, in rising order.
  std::vector<int> units(int (*list)(int, int*, int)) const {
    static std::array<int, 32000> buffer;  // the engine's limit
    const auto end = buffer.begin() + list(id, buffer.data(), buffer.size());
    std::sort(buffer.begin(), end);
    return {buffer.begin(), end};
  }
  // See lua/referee.lua for the tags.
  void tellReferee(const std::string& tag, const std::vector<float>& fields) const {
    const std::string message =
        tag + std::string(reinterpret_cast<const char*>(fields.data()), fields.size() * sizeof(float));
    SCallLuaRulesCommand call{message.data(), static_cast<int>(message.size()), nullptr};
    api->Engine_handleCommand(id, COMMAND_TO_ID_ENGINE, -1, COMMAND_CALL_LUA_RULES, &call);
  }
  // The server's thread would deliver an order a varying number of frames late, which the referee does not.
  void order(int unit, int command, std::vector<float> fields, bool throughReferee) const {
    if (throughReferee) {
      fields.insert(fields.begin(), {float(unit), float(command), 0});
      return tellReferee("CBR1", fields);
    }
    SCustomUnitCommand custom{unit, -1, 0, INT_MAX, command, fields.data(), static_cast<int>(fields.size())};
    api->Engine_handleCommand(id, COMMAND_TO_ID_ENGINE, -1, COMMAND_UNIT_CUSTOM, &custom);
  }
  void log(const std::string& line) const { api->Log_log(id, ("[spring-cbr] " + line).c_str()); }
  // For the player, in the engine's console. The space keeps it from passing for a line of the shim's own.
  void show(const std::string& line) const { api->Log_log(id, (" " + line).c_str()); }
};

}  // namespace cbr
