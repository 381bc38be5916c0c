// Reads the whole field, through the fog of war.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "shim/catalogue.hpp"

namespace cbr {

// As it travels: 15 bytes, little-endian.
struct __attribute__((packed)) UnitRecord {
  uint16_t id, type;
  uint8_t team, health, built;
  float x, z;
};

struct Sides {
  std::vector<int> allies, enemies, commanders;  // teams, teams, unit types
};

struct Snapshot {
  std::vector<UnitRecord> units;           // of the two sides
  std::vector<UnitRecord> neutral;         // all others
  std::vector<uint8_t> sight;              // for each of `units`; see sight.hpp
  std::array<float, 4> income{}, stock{};  // own metal and energy, then the enemy's
};

inline bool contains(const std::vector<int>& values, int value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

// The teams that take part are those with a builder, but for the neutral team, which holds a map's own units.
Sides readSides(const Engine& engine, const Catalogue& catalogue);
Snapshot readSnapshot(const Engine& engine, const Sides& sides);

}  // namespace cbr
