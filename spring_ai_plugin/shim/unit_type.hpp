// A unit type of the game, as the service and the planner both know it. Lengths are in elmos.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace cbr {

// roles.cpp says what earns each role. The names are in the same order.
enum class Role {
  Support,
  Builder,
  Scout,
  Transport,
  Raider,
  Assault,
  LongRange,
  Artillery,
  AntiAir,
  Fighter,
  Bomber,
  Gunship,
  Factory,
  Assistant,
  Extractor,
  Defence,
  AirDefence,
  Power,
  Radar
};
inline constexpr std::array kRoleNames{"support", "builder",     "scout",     "transport", "raider",
                                       "assault", "long_range",  "artillery", "anti_air",  "fighter",
                                       "bomber",  "gunship",     "factory",   "assistant", "extractor",
                                       "defence", "air_defence", "power",     "radar"};

enum class Motion { Vehicle, Bot, Hover, Ship, Air, Static };
inline constexpr std::array kMotionNames{"vehicle", "bot", "hover", "ship", "air", "static"};

// Where a unit is, as far as weapons are concerned. One that is afloat can be hit by torpedoes too.
enum Layer { kSurface, kAir, kUnderwater, kAfloat, kLayerCount };

struct Weapon {
  float range = 0, rate = 0, blast = 0;  // shots a second; the blast's radius
  float flight = 0;                      // seconds to its full range, or 0 if it cannot be dodged
  std::vector<float> damages;            // of a shot, by armour
  int categories = ~0;                   // of the units that it may aim at
  std::array<bool, kLayerCount> reaches{};
  float scatter = 0;  // elmos by which a shot misses, for each of its way
};

struct Firepower {
  float damage = 0, range = 0;  // damage a second
};

struct UnitType {
  int id = 0;
  std::string name, title;
  Role role = Role::Support;
  Motion motion = Motion::Static;
  int level = 0;  // 0 for start units and for what they cannot lead to
  float metal = 0, energy = 0, health = 0, speed = 0;
  float buildTime = 0, buildPower = 0, buildRange = 0, sight = 0, radar = 0;
  bool isStartUnit = false, isReplaceable = false, reclaims = false, assists = false;
  int limit = 1 << 30;  // for one team
  std::vector<int> builds;

  // Of all weapons as their definitions list them. Case bases recognise a game by these two.
  float range = 0, damage = 0;
  // Of the weapons that fire by themselves, against the game's real armours.
  std::array<Firepower, kLayerCount> against;
  float manualRange = 0, manualCost = 0;  // of the weapon that fires only on an order; energy a shot
  float airBias =
      0;  // damage a second to aircraft, less one and a half times that to the frailest surface armour
  bool aimsAtSurface = false, dropsBombs = false;
  std::vector<Weapon> weapons;  // with the manual one
  Weapon explosion;             // when it dies
  int armour = 0, category = ~0;
  bool hidesHealth = false;  // from its enemies
  int disguise = 0;          // the type that its enemies take it for, if that is another

  float power = 0;       // energy a second on this map, less upkeep
  float extraction = 0;  // comparable only between mines
  float conversion = 0;  // energy a second that it turns into metal
  float metalStorage = 0, energyStorage = 0;
  bool isPlant = false, needsVent = false, switchesOff = false;

  float width = 0, length = 0, height = 0;
  float maxSlope = 1, minDepth = -1e6, maxDepth = 1e6;  // of the ground that it can cross or stand on
  bool circles = false;                                 // an aircraft that cannot stand still
  float mass = 0, liftsMass = 0, liftsWidth = 0;

  float cost() const { return metal + energy / 60; }
  bool moves() const { return motion != Motion::Static; }
  bool flies() const { return motion == Motion::Air; }
  bool isDisabled() const { return limit <= 0; }
  bool isCombat() const { return role >= Role::Raider && role <= Role::Gunship; }
  // What it can do, whichever role sums it up. Many units hit both the ground and the air.
  bool hits(Layer layer) const {
    const float best = std::max(against[kSurface].damage, against[kAir].damage);
    return against[layer].damage > 0 && (layer >= kUnderwater || against[layer].damage >= best / 4);
  }
  bool fightsIn(Layer layer) const { return isCombat() && hits(layer); }
  bool isTower() const { return role == Role::Defence || role == Role::AirDefence; }
  bool isOfArmy() const { return moves() && role != Role::Builder; }
  // A start unit that no factory replaces, or what one has turned into.
  bool isCommander() const { return role == Role::Builder && level == 0 && !isReplaceable; }
};

// Indexed by unit type id; entry 0 is unused.
using Catalogue = std::vector<UnitType>;

}  // namespace cbr
