#include "shim/snapshot.hpp"

#include <algorithm>
#include <cmath>

#include "shim/sight.hpp"
#include "shim/start_script.hpp"

namespace cbr {
namespace {

// Sight of everything for one scope. AAI never runs inside it.
class LiftedFog {
 public:
  explicit LiftedFog(const Engine& engine) : engine_(engine) { engine_->Cheats_setEnabled(engine_.id, true); }
  ~LiftedFog() { engine_->Cheats_setEnabled(engine_.id, false); }

 private:
  const Engine& engine_;
};

void addOnce(std::vector<int>& values, int value) {
  if (!contains(values, value)) values.push_back(value);
}

std::vector<int> merged(const std::vector<int>& some, const std::vector<int>& others) {
  std::vector<int> all;
  std::merge(some.begin(), some.end(), others.begin(), others.end(), std::back_inserter(all));
  return all;
}

// Without those that the game has marked as neutral, such as walls.
std::vector<int> allUnits(const Engine& engine) {
  return merged(engine.units(engine->getFriendlyUnits), engine.units(engine->getEnemyUnits));
}

UnitRecord recordOf(const Engine& engine, int unit, int type) {
  const int ai = engine.id;
  float position[3];
  engine->Unit_getPos(ai, unit, position);
  const float health = engine->Unit_getHealth(ai, unit) / std::max(engine->Unit_getMaxHealth(ai, unit), 1.0f);
  return {static_cast<uint16_t>(unit),
          static_cast<uint16_t>(type),
          static_cast<uint8_t>(engine->Unit_getTeam(ai, unit)),
          static_cast<uint8_t>(health > 0 ? std::ceil(100 * std::min(health, 1.0f)) : 0),
          !engine->Unit_isBeingBuilt(ai, unit),
          position[0],
          position[2]};
}

void readUnits(const Engine& engine, const Sides& sides, Snapshot& snapshot) {
  const std::vector<int> marked = engine.units(engine->getNeutralUnits);
  for (int unit : merged(allUnits(engine), marked)) {
    const int type = engine->Unit_getDef(engine.id, unit);
    if (type < 1) continue;
    const UnitRecord record = recordOf(engine, unit, type);
    const bool takesPart = (contains(sides.allies, record.team) || contains(sides.enemies, record.team)) &&
                           !std::binary_search(marked.begin(), marked.end(), unit);
    (takesPart ? snapshot.units : snapshot.neutral).push_back(record);
  }
}

std::array<float, 4> totals(const Engine& engine, const Sides& sides, float (*amount)(int, int, int)) {
  std::array<float, 4> sums{};
  for (int side : {0, 1}) {
    for (int team : side == 0 ? sides.allies : sides.enemies) {
      sums[2 * side] += amount(engine.id, team, engine.metal());
      sums[2 * side + 1] += amount(engine.id, team, engine.energy());
    }
  }
  return sums;
}

}  // namespace

Sides readSides(const Engine& engine, const Catalogue& catalogue) {
  const LiftedFog lifted(engine);
  const int neutralTeam = readStartScript(engine).numbered("team").size();
  Sides sides;
  for (int unit : allUnits(engine)) {
    const int type = engine->Unit_getDef(engine.id, unit);
    if (type < 1 || catalogue.at(type).builds.empty() || engine->Unit_getTeam(engine.id, unit) == neutralTeam)
      continue;
    const bool allied = engine->Unit_getAllyTeam(engine.id, unit) == engine->Game_getMyAllyTeam(engine.id);
    addOnce(allied ? sides.allies : sides.enemies, engine->Unit_getTeam(engine.id, unit));
    if (catalogue[type].level == 0) addOnce(sides.commanders, type);
  }
  return sides;
}

Snapshot readSnapshot(const Engine& engine, const Sides& sides) {
  Snapshot snapshot;
  {
    const LiftedFog lifted(engine);
    readUnits(engine, sides, snapshot);
    snapshot.income = totals(engine, sides, engine->Game_getTeamResourceIncome);
    snapshot.stock = totals(engine, sides, engine->Game_getTeamResourceCurrent);
  }
  snapshot.sight = readSight(engine, sides, snapshot.units);
  return snapshot;
}

}  // namespace cbr
