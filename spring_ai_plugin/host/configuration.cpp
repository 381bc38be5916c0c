#include "host/configuration.hpp"

#include <fstream>
#include <functional>

#include "host/aai.hpp"
#include "shim/roles.hpp"

namespace fs = std::filesystem;

namespace cbr {
namespace {

constexpr size_t kLongestLine = 2000;  // AAI reads a line into 2048 bytes

// A file of the stock AAI's, in any of the engine's data folders, or else in the bot's own copy of them.
fs::path shippedFile(const Engine& engine, const std::string& name) {
  char root[2048];
  for (int index = 0; index < engine->DataDirs_Roots_getSize(engine.id); ++index) {
    if (!engine->DataDirs_Roots_getDir(engine.id, root, sizeof(root), index)) continue;
    const fs::path path = fs::path(root) / "AI/Skirmish/AAI/0.9/cfg" / name;
    if (fs::is_regular_file(path)) return path;
  }
  const fs::path copy = fs::path(text(engine->DataDirs_getConfigDir(engine.id))) / "aai" / name;
  return fs::is_regular_file(copy) ? copy : fs::path();
}

void listUnits(std::ostream& file, std::string line, const Catalogue& catalogue,
               const std::function<bool(const UnitType&)>& belongs) {
  for (const UnitType& type : catalogue)
    if (belongs(type) && line.size() + type.name.size() < kLongestLine) line += " " + type.name;
  file << line << "\n";
}

}  // namespace

// The numbers are those that AAI ships for Balanced Annihilation.
fs::path derivedConfiguration(const Catalogue& catalogue, const fs::path& folder) {
  const fs::path path = folder / "cfg/derived.cfg";
  const auto isStart = [](const UnitType& type) { return type.isStartUnit; };
  // Plain AAI is the yardstick of every result, so these lists do not follow our own roles.
  const auto isUnit = [](const UnitType& type) { return type.moves() && type.builds.empty(); };
  const auto scouts = [&](const UnitType& type) {
    return isUnit(type) && type.speed > kScoutSpeed && (!type.flies() || type.range == 0);
  };
  const auto bombs = [&](const UnitType& type) { return isUnit(type) && type.flies() && type.dropsBombs; };
  const auto fights = [&](const UnitType& type) {
    return isUnit(type) && !type.flies() && !scouts(type) && type.aimsAtSurface;
  };
  const auto raids = [&](const UnitType& type) {
    return fights(type) && groundRole(catalogue, type, fights, &UnitType::range) == Role::Raider;
  };
  const int sides = std::count_if(catalogue.begin(), catalogue.end(), isStart);
  std::ofstream file(path);
  file << "SIDES " << sides << "\nSIDE_NAMES";
  for (int side = 1; side <= sides; ++side) file << " Side" << side;
  file << "\nMAX_BUILDERS_PER_TYPE 4\nMAX_GROUP_SIZE 10\nMAX_MEX_DISTANCE 8\nMAX_MEX_DEFENCE_DISTANCE 7\n"
          "SCOUT_SPEED 120\nSTATIONARY_ARTY_RANGE 3210\nNON_AMPHIB_MAX_WATERDEPTH 22\n";
  listUnits(file, "START_UNITS", catalogue, isStart);
  listUnits(file, "SCOUTS", catalogue, scouts);
  listUnits(file, "BOMBERS", catalogue, bombs);
  listUnits(file, "MELEE", catalogue, raids);
  return path;
}

std::string startUnitFault(const Engine& engine, const fs::path& path, const UnitType& start) {
  std::ifstream file(path);
  int sides = 2, known = 0;
  bool named = false;
  for (std::string line, word; std::getline(file, line);) {
    std::istringstream words(line);
    if (!(words >> word)) continue;
    if (word == "SIDES") words >> sides;
    if (word != "START_UNITS") continue;
    while (words >> word) {
      const int type = engine->getUnitDefByName(engine.id, word.c_str());
      known += type > 0;
      named |= type == start.id;
    }
  }
  if (named && known == sides) return "";
  return "START_UNITS in AAI's configuration must name one unit of this game for each of its " +
         std::to_string(sides) + " SIDES, and among them '" + start.name +
         "'; pass a corrected file with --aai-config";
}

fs::path freshFolder(const Engine& engine) {
  const fs::path folder =
      fs::path(text(engine->DataDirs_getWriteableDir(engine.id))) / ("team" + std::to_string(engine.team()));
  fs::remove_all(folder);
  fs::create_directories(folder / "cfg");
  const fs::path general = shippedFile(engine, "general.cfg");
  if (general.empty())
    throw std::runtime_error("AAI's general.cfg is missing; run `spring-cbr install` again");
  fs::copy_file(general, folder / "cfg/general.cfg");
  return folder;
}

fs::path shippedConfiguration(const Engine& engine) {
  for (const auto nameOf : {engine->Mod_getHumanName, engine->Mod_getShortName}) {
    const fs::path path =
        shippedFile(engine, "mod/" + MakeFileSystemCompatible(text(nameOf(engine.id))) + ".cfg");
    if (!path.empty()) return path;
  }
  return {};
}

}  // namespace cbr
