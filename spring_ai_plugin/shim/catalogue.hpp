// Reads the game's unit types from the engine.
#pragma once

#include "shim/engine.hpp"
#include "shim/unit_type.hpp"

namespace cbr {

Catalogue readCatalogue(const Engine& engine, int startType);

}  // namespace cbr
