#include "shim/map_traits.hpp"

#include <cmath>

namespace cbr {
namespace {

constexpr int kSquare = 8;
constexpr float kProbeStep = 64, kWadingDepth = 20;  // elmos

}  // namespace

MapTraits readMapTraits(const Engine& engine, int placesForMines) {
  const int ai = engine.id;
  const float width = kSquare * engine->Map_getWidth(ai), height = kSquare * engine->Map_getHeight(ai);
  float start[3] = {};
  if (const auto own = engine.units(engine->getTeamUnits); !own.empty())
    engine->Unit_getPos(ai, own[0], start);
  // The enemy has not been seen, and is expected opposite.
  const float east = width - 2 * start[0], south = height - 2 * start[2];
  const float distance = std::max(std::hypot(east, south), kProbeStep);

  // The ground between the two starts, in strips that lie across the way.
  struct Strip {
    double probes = 0, deep = 0;
  };
  std::map<int, Strip> strips;
  for (float x = kProbeStep / 2; x < width; x += kProbeStep) {
    for (float z = kProbeStep / 2; z < height; z += kProbeStep) {
      const float along = ((x - start[0]) * east + (z - start[2]) * south) / distance;
      if (along < 0 || along > distance) continue;
      Strip& strip = strips[along / kProbeStep];
      ++strip.probes;
      strip.deep += engine->Map_getElevationAt(ai, x, z) < -kWadingDepth;
    }
  }
  double water = 0;
  for (const auto& [place, strip] : strips) water = std::max(water, strip.deep / strip.probes);
  return {{"distance", 100 * std::ceil(distance / 100)},
          {"metal", placesForMines},
          {"water", std::round(10 * water) / 10}};
}

}  // namespace cbr
