// One AI's handle on the engine.
#pragma once

#include <string>

#include "SSkirmishAICallback.h"

namespace cbr {

inline std::string text(const char* maybeNull) { return maybeNull ? maybeNull : ""; }

struct Engine {
  int id;
  const SSkirmishAICallback* api;

  const SSkirmishAICallback* operator->() const { return api; }
  int team() const { return api->SkirmishAI_getTeamId(id); }
  int metal() const { return api->getResourceByName(id, "Metal"); }
  int energy() const { return api->getResourceByName(id, "Energy"); }
  std::string option(const char* key) const {
    return text(api->SkirmishAI_OptionValues_getValueByKey(id, key));
  }
  void log(const std::string& line) const { api->Log_log(id, ("[spring-cbr] " + line).c_str()); }
};

}  // namespace cbr
