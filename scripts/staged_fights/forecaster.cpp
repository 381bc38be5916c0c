// A Skirmish AI that gives no orders. It logs what the planner's model says of each fight that stage.lua
// lists.
#include <sstream>

#include "AISEvents.h"
#include "planner/fight.hpp"
#include "planner/units.hpp"
#include "shim/catalogue.hpp"

namespace {

cbr::Engine engine;

void forecast() {
  using namespace cbr;
  const int startType = engine->Unit_getDef(engine.id, engine.units(engine->getTeamUnits).at(0));
  const Catalogue types = readCatalogue(engine, startType);
  std::istringstream lines(text(engine->Game_getRulesParamString(engine.id, "staged_fights", "")));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    planner::Force forces[2];
    float strengths[2] = {};
    int fight;
    words >> fight;
    for (int side, id, count; words >> side >> id >> count;) {
      forces[side].add(planner::Unit{0, &types[id], {}, types[id].health}, count);
      strengths[side] += count * planner::strengthOf(types[id], types[id].health, kSurface);
    }
    engine.log("forecast " + std::to_string(fight) + " " +
               std::to_string(planner::oddsOf(forces[0], forces[1])) + " " +
               std::to_string(strengths[0] / strengths[1]));
  }
}

}  // namespace

extern "C" int init(int id, const SSkirmishAICallback* api) { return engine = {id, api}, 0; }

extern "C" int handleEvent(int, int topic, const void* data) {
  if (topic == EVENT_UPDATE && static_cast<const SUpdateEvent*>(data)->frame == 60) forecast();
  return 0;
}
