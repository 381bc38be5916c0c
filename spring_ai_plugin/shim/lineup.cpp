#include "shim/lineup.hpp"

#include <set>

namespace cbr {
namespace {

// The engine takes an AI for the game's own if the game's LuaAI.lua has its name.
bool isLuaAI(const Engine& engine, const std::string& name) {
  std::string listing(std::max(engine->File_getSize(engine.id, "LuaAI.lua"), 0), ' ');
  if (listing.empty() || !engine->File_getContent(engine.id, "LuaAI.lua", listing.data(), listing.size()))
    return false;
  const auto quoted = {"'" + name + "'", '"' + name + '"', "[[" + name + "]]"};
  return std::any_of(quoted.begin(), quoted.end(),
                     [&](const std::string& literal) { return listing.find(literal) != listing.npos; });
}

// A human who shares a team with an AI counts as its controller.
std::pair<std::string, std::string> controllerOf(const Engine& engine, const Section& script, int number) {
  for (const auto& [_, player] : script.numbered("player"))
    if (player->number("spectator", 0) == 0 && player->number("team", 0) == number)
      return {"human", player->value("name")};
  for (const auto& [_, ai] : script.numbered("ai"))
    if (ai->number("team", -1) == number)
      return {isLuaAI(engine, ai->value("shortname")) ? "lua_ai" : "ai", ai->value("shortname")};
  return {};
}

}  // namespace

std::vector<Contestant> readContestants(const Engine& engine, const Section& script) {
  const int ai = engine.id;
  std::vector<Contestant> contestants;
  for (const auto& [number, _] : script.numbered("team")) {
    const int team = contestants.size();  // the engine closes the gaps in the script's numbers
    auto [controller, name] = controllerOf(engine, script, number);
    // A bot that joins in mid-match is not in the script.
    if (team == engine.team() && controller != "human") {
      controller = "ai";
      name = text(engine->SkirmishAI_Info_getValueByKey(ai, "shortName"));
    }
    contestants.push_back({team, engine->Game_getTeamAllyTeam(ai, team),
                           text(engine->Game_getTeamSide(ai, team)),
                           engine->Game_getTeamIncomeMultiplier(ai, team) - 1, controller, name});
  }
  return contestants;
}

// The engine's limit alone would also name the types that the game itself forbids.
std::vector<int> disabledByHost(const Engine& engine, const Section& script) {
  std::set<int> types;
  for (const auto& [key, name] : script.section("restrict").values) {
    const int type = key.rfind("unit", 0) == 0 ? engine->getUnitDefByName(engine.id, name.c_str()) : 0;
    if (type > 0 && engine->UnitDef_getMaxThisUnit(engine.id, type) <= 0) types.insert(type);
  }
  return {types.begin(), types.end()};
}

}  // namespace cbr
