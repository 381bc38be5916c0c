// What tells one kind of map from another, before a unit has moved.
#pragma once

#include <map>

#include "shim/engine.hpp"

namespace cbr {

using MapTraits = std::map<std::string, double>;

// See `map_traits` in docs/protocol.md.
MapTraits readMapTraits(const Engine& engine, int placesForMines);

}  // namespace cbr
