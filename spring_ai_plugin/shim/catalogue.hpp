// The game's unit types, with a role and a technology level worked out from their definitions alone.
#pragma once

#include "shim/engine.hpp"
#include "shim/unit_type.hpp"

namespace cbr {

Catalogue readCatalogue(const Engine& engine, int startType);

}  // namespace cbr
