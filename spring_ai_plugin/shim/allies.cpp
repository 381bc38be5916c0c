#include "shim/allies.hpp"

#include <set>
#include <utility>

namespace cbr {
namespace {

using Colour = std::array<short, 3>;

bool isInLockstep(const Engine& engine) { return engine.option("orders") == "lockstep"; }

// The engine lists the enemies' marks too, and tells of their makers only the colour.
bool isAlliedColour(const Engine& engine, const Colour& colour) {
  const int ai = engine.id, neutralTeam = engine->Game_getTeams(ai) - 1;
  bool isAllied = false;
  for (int team = 0; team < neutralTeam; ++team) {
    Colour theirs;
    engine->Game_getTeamColor(ai, team, theirs.data());
    if (theirs != colour) continue;
    if (engine->Game_getTeamAllyTeam(ai, team) != engine->Game_getMyAllyTeam(ai)) return false;
    isAllied = true;
  }
  return isAllied;
}

planner::Resource storeOf(const Engine& engine, int team, int resource) {
  return {engine->Game_getTeamResourceCurrent(engine.id, team, resource),
          engine->Game_getTeamResourceStorage(engine.id, team, resource)};
}

}  // namespace

// Marks stay on the map, and those from before the first look are stale.
std::optional<planner::Point> Allies::newMark() {
  const Engine& engine = engine_;
  std::set<std::pair<float, float>> marks;
  std::optional<planner::Point> found;
  for (int point = 0, count = engine->Map_getPoints(engine.id, true); point < count; ++point) {
    float place[3];
    Colour colour;
    engine->Map_Point_getPosition(engine.id, point, place);
    engine->Map_Point_getColor(engine.id, point, colour.data());
    marks.emplace(place[0], place[2]);
    if (knownMarks_ && !knownMarks_->count({place[0], place[2]}) && isAlliedColour(engine, colour))
      found = {place[0], place[2]};
  }
  knownMarks_ = std::move(marks);
  return found;
}

void Allies::read(planner::World& world) {
  const Engine& engine = engine_;
  std::set<int> spenders;
  for (const planner::Unit& ally : world.allies)
    if (!ally.type->builds.empty()) spenders.insert(ally.team);
  world.partners.clear();
  for (int team : spenders)
    world.partners.push_back(
        {team, storeOf(engine, team, engine.metal()), storeOf(engine, team, engine.energy())});
  // A mark passes through the engine's server, so it would make a match in lockstep depend on timing.
  world.mark = world.allies.empty() || isInLockstep(engine) ? std::nullopt : newMark();
}

void send(const Engine& engine, const planner::Gift& gift) {
  if (isInLockstep(engine))
    return engine.tellReferee("CBRG", {float(gift.team), float(gift.isMetal), gift.amount});
  SSendResourcesCommand command{gift.isMetal ? engine.metal() : engine.energy(), gift.amount, gift.team,
                                false};
  engine->Engine_handleCommand(engine.id, COMMAND_TO_ID_ENGINE, -1, COMMAND_SEND_RESOURCES, &command);
}

}  // namespace cbr
