// Which side can see each unit.
#pragma once

#include "shim/snapshot.hpp"

namespace cbr {

// One byte for each of `units`, as docs/protocol.md defines it. The fog of war must be in place.
std::vector<uint8_t> readSight(const Engine& engine, const Sides& sides,
                               const std::vector<UnitRecord>& units);

}  // namespace cbr
