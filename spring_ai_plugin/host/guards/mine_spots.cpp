// AAI can take a spot for free although its own mine stands there, and then orders a mine there for minutes.
#include "host/team.hpp"
#include "host/wrap.hpp"

namespace cbr {
namespace {

constexpr float kSameSpot = 24;  // elmos

bool hasFinishedMine(float3 place) {
  const Engine& engine = team.engine;
  std::array<int, 16> near;
  const int count = engine->getFriendlyUnitsIn(engine.id, &place.x, kSameSpot, near.data(), near.size());
  return std::any_of(near.begin(), near.begin() + count, [&](int unit) {
    return team.type(engine->Unit_getDef(engine.id, unit)).extraction > 0 &&
           !engine->Unit_isBeingBuilt(engine.id, unit);
  });
}

}  // namespace

WRAP(_ZN10AAIExecute18ConstructionFailedERK6float39UnitDefId, void, ConstructionFailed, AAIExecute* execute,
     const float3& site, UnitDefId type) {
  realConstructionFailed(execute, site, type);
  if (team.engine.freezesAAI || !hasFinishedMine(site)) return;
  for (AAIMetalSpot& spot : AAIMap::metal_spots)
    if (spot.pos.distance2D(site) < kSameSpot) spot.occupied = true;
}

}  // namespace cbr
