#include "shim/enemy_starts.hpp"

#include <cstdio>

#include "shim/start_script.hpp"

namespace cbr {
namespace {

using planner::Point;

enum StartPosType { kFixed, kRandom, kChosenInGame, kChosenBefore };

// In lower case, and without white space.
std::string squeezedFile(const Engine& engine, const std::string& name) {
  std::string content(std::max(engine->File_getSize(engine.id, name.c_str()), 0), ' '), squeezed;
  if (!content.empty()) engine->File_getContent(engine.id, name.c_str(), content.data(), content.size());
  for (unsigned char letter : content)
    if (!std::isspace(letter)) squeezed += std::tolower(letter);
  return squeezed;
}

// The engine tells a bot only its own start, so the others are read from the map's file, if it has plain
// numbers.
std::vector<Point> startsOfMap(const Engine& engine) {
  const std::string text = squeezedFile(engine, "mapinfo.lua") +
                           squeezedFile(engine, "maps/" + cbr::text(engine->Map_getName(engine.id)) + ".smd");
  std::vector<Point> starts;
  for (size_t at = text.find("startpos"); at != std::string::npos; at = text.find("startpos", at + 1))
    for (const char* form : {"startpos={x=%f,z=%f", "startposx=%f;startposz=%f"})
      if (Point place; std::sscanf(&text[at], form, &place.x, &place.z) == 2) starts.push_back(place);
  return starts;
}

}  // namespace

std::vector<Point> readEnemyStarts(const Engine& engine, Point mapSize) {
  const Section script = readStartScript(engine);
  const int kind = std::clamp<double>(script.number("startpostype", kFixed), kFixed, kChosenBefore);
  const std::vector<Point> ofMap = kind <= kRandom ? startsOfMap(engine) : std::vector<Point>();
  std::vector<Point> starts = kind == kRandom ? ofMap : std::vector<Point>();
  int team = -1;
  for (const auto& [number, section] : script.numbered("team")) {
    if (engine->Game_getTeamAllyTeam(engine.id, ++team) == engine->Game_getMyAllyTeam(engine.id)) continue;
    const Section& box = script.section("allyteam" + section->value("allyteam"));
    const auto middle = [&](const char* low, const char* high) {
      return float(box.number(low, 0) + box.number(high, 1)) / 2;
    };
    if (kind == kFixed && team < int(ofMap.size())) starts.push_back(ofMap[team]);
    if (kind == kChosenInGame && !box.value("startrectleft").empty())
      starts.push_back({mapSize.x * middle("startrectleft", "startrectright"),
                        mapSize.z * middle("startrecttop", "startrectbottom")});
    if (kind == kChosenBefore)
      starts.push_back({float(section->number("startposx", -1)), float(section->number("startposz", -1))});
  }
  const auto isOffMap = [&](Point place) {
    return !(place.x > 0 && place.z > 0 && place.x < mapSize.x && place.z < mapSize.z);
  };
  starts.erase(std::remove_if(starts.begin(), starts.end(), isOffMap), starts.end());
  return starts;
}

}  // namespace cbr
