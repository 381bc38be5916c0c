// The map's metal. Many maps place it from Lua, so it can change in the first frames.
#pragma once

#include <string_view>

#include "shim/engine.hpp"

namespace cbr {

struct MetalMap {
  static constexpr int kCellSize = 16;  // elmos

  MetalMap() = default;
  explicit MetalMap(const Engine& engine)
      : width(engine->Map_getWidth(engine.id) / 2),
        height(engine->Map_getHeight(engine.id) / 2),
        cells(width * height) {
    engine->Map_getResourceMapRaw(engine.id, engine.metal(), cells.data(), cells.size());
  }

  bool isBare() const {
    return std::all_of(cells.begin(), cells.end(), [](short amount) { return amount == 0; });
  }
  size_t hash() const {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(short)});
  }

  int width = 0, height = 0;
  std::vector<short> cells;  // row by row
};

}  // namespace cbr
