// Chooses the unit that AAI starts from when it takes over a team that already has units.
#pragma once

#include <optional>

#include "shim/engine.hpp"

namespace cbr {

struct Founder {
  int unit;
  int startType;  // its faction's start unit, which may no longer be alive
};

// The commander, else a mobile builder, else a factory. Nothing if no finished unit of the team can build.
std::optional<Founder> findFounder(const Engine& engine);

}  // namespace cbr
