// Foretells a fight between two forces, by armour, range, speed and blast.
#pragma once

#include "planner/world.hpp"

namespace cbr::planner {

struct Force {
  // The units of one type.
  struct Troop {
    const UnitType* type;
    Layer layer;
    float count, health;
  };

  // An unarmed unit is left out. With a `share` below 1, only so much of the unit is expected.
  void add(const Unit& unit, float share = 1);
  void add(const Force& other, float share = 1);

  std::vector<Troop> troops;

 private:
  void add(const Troop& troop, float share);
};

// The damage of one shot, or 0 if the weapon cannot aim at that unit.
float damageOf(const Weapon& weapon, const UnitType& target, Layer layer);

// Above 1 if the first force wins. At 2, it would still match the second if that were twice as large.
float oddsOf(const Force& ours, const Force& theirs);

}  // namespace cbr::planner
