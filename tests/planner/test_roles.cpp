#include "scenario.hpp"
#include "shim/roles.hpp"

namespace cbr::planner {
namespace {

std::string roleOf(Type type, Catalogue types = madeUpGame(), const std::string& overruled = "") {
  assignRoles(types, Commander, overruled);
  return kRoleNames[int(types[type].role)];
}

}  // namespace

TEST_CASE("roles follow from what a type can do") {
  const std::map<Type, std::string> roles{
      {Commander, "builder"},     {Mine, "extractor"},       {Plant, "power"},     {Converter, "support"},
      {Depot, "support"},         {Mast, "radar"},           {Crane, "assistant"}, {Tower, "defence"},
      {FlakTower, "air_defence"}, {BotLab, "factory"},       {Mason, "builder"},   {Runner, "scout"},
      {Raider, "raider"},         {Rocketeer, "long_range"}, {Flak, "anti_air"},   {Tank, "assault"},
      {Mortar, "artillery"},      {Fighter, "fighter"},      {Bomber, "bomber"},   {Gunship, "gunship"},
      {Ferry, "transport"},       {Ship, "assault"},         {Heavy, "assault"}};
  for (const auto& [type, role] : roles) CHECK(roleOf(type) == role);
}

TEST_CASE("a unit that hurts aircraft far more than the ground is there for the aircraft") {
  Catalogue types = madeUpGame();
  types[Flak].against[kSurface] = {20, 900}, types[Fighter].against[kSurface] = {20, 500};
  CHECK(roleOf(Flak, types) == "anti_air");
  CHECK(roleOf(Fighter, types) == "fighter");
}

TEST_CASE("a fast and cheap unit scouts even if it is armed") {
  Catalogue types = madeUpGame();
  types[Runner].against[kSurface] = {20, 150};
  CHECK(roleOf(Runner, types) == "scout");
}

TEST_CASE("a level is a factory and its products") {
  Catalogue types = madeUpGame();
  assignRoles(types, Commander, "");
  const std::map<Type, int> levels{{Commander, 0}, {BotLab, 1}, {Mason, 1}, {Works, 2}, {Heavy, 2}};
  for (const auto& [type, level] : levels) CHECK(types[type].level == level);
  CHECK(types[RichMine].level > types[Mine].level);
}

TEST_CASE("a role can be overruled, and unknown names change nothing") {
  const std::string tank = std::to_string(Tank);
  CHECK(roleOf(Tank, madeUpGame(), "nobody scout " + tank + " raider") == "raider");
  CHECK(roleOf(Tank, madeUpGame(), tank + " wizard " + tank) == "assault");
}

TEST_CASE("a start unit that a factory can replace is an ordinary builder") {
  for (bool isMade : {false, true}) {
    Catalogue types = madeUpGame();
    if (isMade) types[BotLab].builds.push_back(Commander);
    assignRoles(types, Commander, "");
    CHECK(types[Commander].isCommander() == !isMade);
  }
}

}  // namespace cbr::planner
