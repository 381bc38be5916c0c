// The one team that this copy of the library plays.
#pragma once

#include <random>
#include <utility>

#include "host/aai.hpp"
#include "shim/hosted_ai.hpp"

namespace cbr {

struct Team {
  Engine engine{};
  const Catalogue* catalogue = nullptr;
  AAI* ai = nullptr;
  Strategy strategy;
  Strategy plain;  // as AAI's configuration for this game has it
  // Steering has its own generator, so that AAI's draws stay as they would be without it.
  std::mt19937 aaiRandom, steeringRandom;
  float3 start;

  double draw() { return steeringRandom() / 4294967296.0; }
  bool chance(double probability) { return probability > 0 && draw() < probability; }
  int frame() const { return engine->Game_getCurrentFrame(engine.id); }
  const UnitType& type(UnitDefId id) const { return (*catalogue)[id.id]; }
};

extern Team team;

inline float mapDiagonal() { return std::sqrt(AAIMap::s_maxSquaredMapDist); }

void makeRoomForTallMaps(const Engine& engine);

}  // namespace cbr
