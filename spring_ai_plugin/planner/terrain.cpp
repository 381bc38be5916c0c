#include "planner/terrain.hpp"

namespace cbr::planner {

constexpr int kDirections = 16;

bool Terrain::contains(Point place) const {
  return place.x >= 0 && place.z >= 0 && place.x < map_.size.x && place.z < map_.size.z;
}

// The engine itself closes only the deadliest water, and would let a unit die on its way through any other.
bool Terrain::shunsWater(const UnitType& type) const {
  return map_.waterDamage > 0 && !type.flies() &&
         (!type.moves() || map_.waterDamage > std::min(type.health / kWadingSeconds, kClosedWater));
}

Terrain::MoveClass Terrain::moveClassOf(const UnitType& type) const {
  return {type.motion, shunsWater(type), type.maxSlope, type.minDepth, type.maxDepth};
}

bool Terrain::suits(const UnitType& type, int cell) const {
  const float depth = -map_.heights.cells[cell];
  if ((depth > 0 && shunsWater(type)) || map_.barred.cells[cell] >> int(type.motion) & 1) return false;
  if (type.motion == Motion::Hover && depth > 0) return true;
  return map_.slopes.cells[cell] <= type.maxSlope && depth >= type.minDepth && depth <= type.maxDepth;
}

bool Terrain::suits(const UnitType& type, Point place) const {
  return contains(place) && suits(type, map_.heights.indexOf(place));
}

std::optional<Point> Terrain::groundFor(const UnitType& type, Point near, float radius) const {
  return firstAround(near, radius, 2 * kProbeStep, kDirections, 0,
                     [&](Point place) { return suits(type, place); });
}

const Grid<int>& Terrain::regions(const UnitType& type) const {
  const auto [entry, isNew] = regions_.try_emplace(moveClassOf(type), map_.size, map_.heights.side);
  Grid<int>& grid = entry->second;
  for (int first = 0; isNew && first < grid.count(); ++first)
    grid.flood(first, [&](int cell) {
      return !grid.cells[cell] && suits(type, cell) && (grid.cells[cell] = first + 1);
    });
  return grid;
}

std::optional<Point> Terrain::approach(const UnitType& type, Point from, Point to, float reach) const {
  to = {std::clamp(to.x, 1.0f, map_.size.x - 1), std::clamp(to.z, 1.0f, map_.size.z - 1)};
  if (type.flies()) return to;
  if (!type.moves()) return from.distanceTo(to) <= reach ? std::optional(from) : std::nullopt;
  const Grid<int>& grid = regions(type);
  // A unit may have been pushed onto ground that it would not enter.
  const auto footing =
      firstAround(from, 2 * kProbeStep, grid.side, kDirections, 0, [&](Point place) { return grid[place]; });
  if (!footing) return to;
  const int region = grid[*footing];
  return firstAround(to, reach, kProbeStep, kDirections, 0, [&](Point place) {
    return contains(place) && grid[place] == region && !harms(type, place);
  });
}

}  // namespace cbr::planner
