#include "shim/snapshot.hpp"

#include <algorithm>
#include <cmath>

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

bool contains(const std::vector<int>& values, int value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

void addOnce(std::vector<int>& values, int value) {
  if (!contains(values, value)) values.push_back(value);
}

std::vector<int> allUnits(const Engine& engine) {
  static std::array<int, 32000> buffer;  // the engine's limit
  int count = engine->getFriendlyUnits(engine.id, buffer.data(), buffer.size());
  count += engine->getEnemyUnits(engine.id, buffer.data() + count, buffer.size() - count);
  std::sort(buffer.begin(), buffer.begin() + count);
  return {buffer.begin(), buffer.begin() + count};
}

}  // namespace

Sides readSides(const Engine& engine, const Catalogue& catalogue) {
  const LiftedFog lifted(engine);
  Sides sides;
  for (int unit : allUnits(engine)) {
    const int type = engine->Unit_getDef(engine.id, unit);
    if (type < 1 || catalogue.at(type).builds.empty()) continue;
    const bool allied = engine->Unit_getAllyTeam(engine.id, unit) == engine->Game_getMyAllyTeam(engine.id);
    addOnce(allied ? sides.allies : sides.enemies, engine->Unit_getTeam(engine.id, unit));
    if (catalogue[type].level == 0) addOnce(sides.commanders, type);
  }
  return sides;
}

Snapshot readSnapshot(const Engine& engine, const Sides& sides) {
  const LiftedFog lifted(engine);
  const int ai = engine.id;
  Snapshot snapshot;
  for (int unit : allUnits(engine)) {
    const int team = engine->Unit_getTeam(ai, unit), type = engine->Unit_getDef(ai, unit);
    if (type < 1 || !(contains(sides.allies, team) || contains(sides.enemies, team))) continue;
    float position[3];
    engine->Unit_getPos(ai, unit, position);
    const float health =
        engine->Unit_getHealth(ai, unit) / std::max(engine->Unit_getMaxHealth(ai, unit), 1.0f);
    snapshot.units.push_back({static_cast<uint16_t>(unit), static_cast<uint16_t>(type),
                              static_cast<uint8_t>(team),
                              static_cast<uint8_t>(health > 0 ? std::ceil(100 * std::min(health, 1.0f)) : 0),
                              !engine->Unit_isBeingBuilt(ai, unit), position[0], position[2]});
  }
  for (int side : {0, 1}) {
    for (int team : side == 0 ? sides.allies : sides.enemies) {
      snapshot.income[2 * side] += engine->Game_getTeamResourceIncome(ai, team, engine.metal());
      snapshot.income[2 * side + 1] += engine->Game_getTeamResourceIncome(ai, team, engine.energy());
    }
  }
  return snapshot;
}

}  // namespace cbr
