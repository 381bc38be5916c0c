// A unit type of the game, as the service and the planner both know it.
#pragma once

#include <string>
#include <vector>

namespace cbr {

struct UnitType {
  int id = 0;
  std::string name, title;
  std::string role;    // see docs/protocol.md
  std::string motion;  // static, bot, vehicle, hover, ship or air
  int level = 0;       // 0 for start units and for what they cannot lead to
  float metal = 0, energy = 0, health = 0, speed = 0, range = 0;
  float damage = 0;  // a second, against default armour
  float buildTime = 0, buildPower = 0, sight = 0;
  bool isStartUnit = false, isDisabled = false;
  std::vector<int> builds;
};

// Indexed by unit type id; entry 0 is unused.
using Catalogue = std::vector<UnitType>;

}  // namespace cbr
