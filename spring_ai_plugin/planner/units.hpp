// Lists of units in which those near a place are found without looking at the others.
#pragma once

#include <utility>

#include "planner/tuning.hpp"

namespace cbr::planner {

// A rough measure, which adds up. fight.hpp has the finer one.
inline float strengthOf(const UnitType& type, float health, Layer against) {
  const Firepower& weapons = type.against[against];
  return std::sqrt(std::max(health, 0.0f) * weapons.damage * std::min(weapons.range / kUsualRange, 2.0f)) *
         (against != kAir && type.manualRange > 0 ? kManualWeaponBonus : 1);
}

struct KnownUnit : Unit {
  std::array<float, kLayerCount> strength{};  // against each layer
  int firstSeenAt = 0, seenAt = 0, hurtAt = -kLongMemory;
  Point trail{};  // where a dot on the radar was at `trailAt`
  int trailAt = 0;

  float range(Layer target) const { return type->against[target].range; }
  // How near a unit in that layer may come. A gun that reaches across the map cannot be kept away from.
  float dangerRange(Layer target) const {
    return std::min(std::max(range(target), target == kAir ? 0 : type->manualRange), kLongestReach);
  }
  // Nothing on the ground can flee from aircraft, so they count only against other aircraft.
  bool threatens(Layer target) const { return strength[target] > 0 && (layer != kAir || target == kAir); }
};

class Units {
 public:
  explicit Units(Point mapSize) : first_(mapSize, kBucket, -1) {}

  // They must be sorted by id.
  void assign(std::vector<KnownUnit> units) {
    units_ = std::move(units);
    std::fill(first_.cells.begin(), first_.cells.end(), -1);
    next_.clear();
    for (const KnownUnit& unit : units_) next_.push_back(std::exchange(first_[unit.place], next_.size()));
  }

  auto begin() const { return units_.begin(); }
  auto end() const { return units_.end(); }
  int size() const { return units_.size(); }

  const KnownUnit* withId(int id) const {
    const auto found = std::partition_point(begin(), end(), [&](const Unit& unit) { return unit.id < id; });
    return found != end() && found->id == id ? &*found : nullptr;
  }

  template <class Visit>
  void forEachWithin(Point place, float radius, Visit visit) const {
    const auto check = [&](const KnownUnit& unit) {
      if ((unit.place - place).dot(unit.place - place) < radius * radius) visit(unit);
    };
    if (const float across = 1 + 2 * radius / kBucket; across * across > size()) {
      for (const KnownUnit& unit : units_) check(unit);
      return;
    }
    first_.forEachAround(place, radius, [&](int cell) {
      for (int index = first_.cells[cell]; index >= 0; index = next_[index]) check(units_[index]);
    });
  }

  // The nearest that is `wanted` and closer than `farthest`, or none.
  template <class Wanted>
  const KnownUnit* nearest(Point place, float farthest, Wanted wanted) const {
    const KnownUnit* found = nullptr;
    for (float inner = 0, outer = kBucket; !found && inner < farthest; inner = outer, outer *= 3) {
      if (outer > 9 * kBucket || size() < kFewUnits) outer = farthest;
      forEachWithin(place, std::min(outer, farthest), [&](const KnownUnit& unit) {
        if (const float distance = unit.distanceTo(place);
            distance + 1 >= inner && distance < farthest && wanted(unit))
          found = &unit, farthest = distance;
      });
    }
    return found;
  }

 private:
  static constexpr float kBucket = 256;  // elmos
  static constexpr int kFewUnits = 40;

  std::vector<KnownUnit> units_;
  Grid<int> first_;        // the place in `units_` of one unit of each cell, or -1
  std::vector<int> next_;  // and of the next in the same cell
};

// The unit around which the sum of `weight` is highest. In a large army only some are tried.
template <class Weight>
const KnownUnit* thickestOf(const std::vector<const KnownUnit*>& units, float radius, Weight weight) {
  const KnownUnit* best = nullptr;
  float most = -1;
  for (size_t index = 0; index < units.size(); index += 1 + units.size() / 24) {
    float around = 0;
    for (const KnownUnit* other : units)
      if (other->distanceTo(units[index]->place) < radius) around += weight(*units[index], *other);
    if (around > most) best = units[index], most = around;
  }
  return best;
}

}  // namespace cbr::planner
