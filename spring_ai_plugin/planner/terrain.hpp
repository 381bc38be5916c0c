// Where each kind of unit can go, by the slopes, depths and kinds of ground that its move class allows.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "planner/tuning.hpp"

namespace cbr::planner {

// The first place that `accepts` takes, on ever wider rings. `phase` turns them, from 0 to 1.
template <class Accept>
std::optional<Point> firstAround(Point centre, float radius, float step, int mostOnRing, double phase,
                                 Accept accepts) {
  for (int ring = 0; ring * step <= radius; ++ring) {
    const int count = std::clamp(6 * ring, 1, mostOnRing);
    for (int turn = 0; turn < count; ++turn) {
      const double angle = 2 * M_PI * (phase + double(turn) / count);
      const Point place = centre + Point{float(std::sin(angle)), float(-std::cos(angle))} * (ring * step);
      if (accepts(place)) return place;
    }
  }
  return std::nullopt;
}

class Terrain {
 public:
  // Types with the same key can go to the same places.
  using MoveClass = std::tuple<Motion, bool, float, float, float>;

  explicit Terrain(const Map& map) : map_(map) {}

  MoveClass moveClassOf(const UnitType& type) const;
  bool contains(Point place) const;
  bool suits(const UnitType& type, Point place) const;
  // Whether a unit would be hurt by staying there.
  bool harms(const UnitType& type, Point place) const {
    return map_.waterDamage > 0 && !type.flies() && map_.heights[place] < 0;
  }
  std::optional<Point> groundFor(const UnitType& type, Point near, float radius) const;
  // The nearest harmless place to `to`, and within `reach` of it, that a unit can get to from `from`.
  std::optional<Point> approach(const UnitType& type, Point from, Point to, float reach) const;
  // Connected ground has one number, from 1.
  const Grid<int>& regions(const UnitType& type) const;

 private:
  bool suits(const UnitType& type, int cell) const;
  bool shunsWater(const UnitType& type) const;

  const Map& map_;
  mutable std::map<MoveClass, Grid<int>> regions_;
};

}  // namespace cbr::planner
