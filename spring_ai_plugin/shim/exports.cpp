// The three functions that the engine looks for in a Skirmish AI.
#include <map>

#include "shim/bot.hpp"
#include "shim/engine_interface.hpp"

#define CBR_EXPORT extern "C" __attribute__((visibility("default")))

namespace {

// Never destroyed at exit: after a crash, the engine that a bot would call is gone.
auto& bots = *new std::map<int, cbr::Bot>;

}  // namespace

CBR_EXPORT int init(int id, const void* enginesTable) {
  const std::optional<cbr::Engine> engine = cbr::adapt(id, enginesTable);
  return engine && bots.try_emplace(id, *engine).second ? 0 : -1;
}

CBR_EXPORT int release(int id) { return bots.erase(id) == 1 ? 0 : -1; }

CBR_EXPORT int handleEvent(int id, int topic, const void* data) {
  const auto bot = bots.find(id);
  if (bot == bots.end()) return -1;
  bot->second.handleEvent(topic, data);
  return 0;
}
