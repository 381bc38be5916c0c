#include "shim/sight.hpp"

namespace cbr {
namespace {

// The allies' bits. The enemies' are each one place higher.
constexpr uint8_t kInSight = 1, kOnRadar = 4, kKnown = 16;

// As in the engine, whatever is in sight also counts as on radar.
uint8_t bits(bool inSight, bool onRadar) {
  return kKnown | (inSight ? kInSight | kOnRadar : onRadar ? kOnRadar : 0);
}

// The AI interface cannot look through the enemy's eyes, but the referee can. It answers with a letter for
// each allied unit. Empty if there is no referee, or if the game keeps the question from it.
std::string enemiesView(const Engine& engine, const Sides& sides, const std::vector<UnitRecord>& units) {
  const int ai = engine.id;
  if (engine->Game_getRulesParamFloat(ai, "spring_cbr_referee", 0) == 0) return "";
  const float frame = engine->Game_getCurrentFrame(ai);
  std::vector<float> question{frame, static_cast<float>(sides.enemies.size())};
  for (int team : sides.enemies) question.push_back(engine->Game_getTeamAllyTeam(ai, team));
  for (const UnitRecord& unit : units)
    if (contains(sides.allies, unit.team)) question.push_back(unit.id);
  engine.tellReferee("CBRS", question);
  if (engine->Game_getRulesParamFloat(ai, "spring_cbr_sight_frame", -1) != frame) return "";
  return text(engine->Game_getRulesParamString(ai, "spring_cbr_sight", ""));
}

}  // namespace

std::vector<uint8_t> readSight(const Engine& engine, const Sides& sides,
                               const std::vector<UnitRecord>& units) {
  const std::vector<int> friendly = engine.units(engine->getFriendlyUnits),
                         inSight = engine.units(engine->getEnemyUnits),
                         onRadar = engine.units(engine->getEnemyUnitsInRadarAndLos);
  const std::string view = enemiesView(engine, sides, units);
  auto letter = view.begin();
  std::vector<uint8_t> sight;
  for (const UnitRecord& unit : units) {
    const auto isIn = [id = int{unit.id}](const std::vector<int>& list) {
      return std::binary_search(list.begin(), list.end(), id);
    };
    uint8_t enemies = 0;
    if (!contains(sides.allies, unit.team)) {
      enemies = bits(true, true);
    } else if (letter != view.end()) {
      enemies = bits(*letter == 's', *letter == 'r');
      ++letter;
    }
    sight.push_back(bits(isIn(friendly) || isIn(inSight), isIn(onRadar)) | enemies << 1);
  }
  return sight;
}

}  // namespace cbr
