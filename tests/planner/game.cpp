#include "game.hpp"

namespace cbr::planner {

Catalogue madeUpGame() {
  Catalogue types(kTypeEnd);
  const auto define = [&](Type id, Motion motion, float metal, float health, float speed = 0) -> UnitType& {
    UnitType& type = types[id];
    type.id = id, type.name = std::to_string(id), type.motion = motion;
    type.metal = type.mass = metal, type.energy = 6 * metal, type.buildTime = 12 * metal;
    type.health = health, type.speed = speed, type.sight = type.moves() ? 500 : 200;
    type.width = type.length = type.moves() ? 32 : 48;
    if (motion == Motion::Ship) type.minDepth = 15;
    if (motion != Motion::Ship && motion != Motion::Air) type.maxSlope = 0.3f;
    if (motion != Motion::Ship && motion != Motion::Air && motion != Motion::Hover) type.maxDepth = 10;
    return type;
  };
  const auto building = [&](Type id, float metal) -> UnitType& {
    return define(id, Motion::Static, metal, 4 * metal);
  };
  const auto arm = [](UnitType& type, float damage, float range, Layer layer = kSurface) -> UnitType& {
    type.against[layer] = {type.damage = damage, type.range = range};
    type.against[kAfloat] = type.against[kSurface];
    type.weapons = {
        {range, 1, 0, 0, {damage}, ~0, {layer == kSurface, layer == kAir, false, layer == kSurface}}};
    type.airBias = layer == kAir ? damage : -damage;
    return type;
  };
  const auto employ = [](UnitType& type, float power, std::vector<int> builds) {
    type.buildPower = power, type.buildRange = 150, type.builds = builds;
    type.reclaims = type.assists = type.moves() || builds.empty();
    if (!type.assists) type.width = type.length = 96;
  };

  std::vector<int> basics{Mine,      Plant,  Converter, Depot,    Mast,     Tower,
                          FlakTower, BotLab, TankYard,  Airfield, Shipyard, HoverYard};
  employ(arm(define(Commander, Motion::Bot, 2000, 3000, 40), 110, 300), 350, basics);
  types[Commander].manualRange = 250, types[Commander].manualCost = 400, types[Commander].power = 30;
  basics.insert(basics.end(), {Crane, Works});
  employ(define(Mason, Motion::Bot, 120, 500, 60), 170, basics);
  employ(define(Engineer, Motion::Bot, 380, 1200, 55), 300, {RichMine, Plant});
  employ(building(Crane, 300), 300, {});
  types[Crane].buildRange = 400;

  building(Mine, 80).extraction = 1;
  building(RichMine, 450).extraction = 3;
  building(Plant, 130).power = 110, types[Plant].isPlant = true;
  building(Converter, 60).conversion = 60, types[Converter].power = -60, types[Converter].switchesOff = true;
  building(Depot, 200).metalStorage = 1500, types[Depot].energyStorage = 3000;
  building(Mast, 90).radar = 2000;
  arm(building(Tower, 340), 90, 400);
  arm(building(FlakTower, 260), 220, 650, kAir);

  employ(building(BotLab, 500), 300, {Mason, Runner, Raider, Rocketeer, Flak});
  employ(building(TankYard, 520), 300, {Mason, Tank, Mortar});
  employ(building(Airfield, 560), 300, {Mason, Fighter, Bomber, Gunship, Ferry});
  employ(building(Shipyard, 550), 300, {Ship});
  types[Shipyard].minDepth = 20, types[Shipyard].maxDepth = 1e6;
  employ(building(HoverYard, 600), 300, {Hovercraft});
  employ(building(Works, 1200), 500, {Engineer, Heavy});

  define(Runner, Motion::Bot, 40, 110, 130);
  arm(define(Raider, Motion::Bot, 200, 900, 105), 125, 220);
  arm(define(Rocketeer, Motion::Bot, 270, 900, 62), 100, 450);
  arm(define(Flak, Motion::Bot, 220, 900, 70), 170, 600, kAir);
  arm(define(Tank, Motion::Vehicle, 320, 1800, 72), 125, 310);
  arm(define(Mortar, Motion::Vehicle, 330, 750, 58), 100, 720);
  arm(define(Hovercraft, Motion::Hover, 300, 900, 75), 80, 280);
  arm(define(Ship, Motion::Ship, 400, 2000, 70), 120, 600);
  arm(define(Heavy, Motion::Vehicle, 900, 5600, 64), 400, 360);
  arm(define(Fighter, Motion::Air, 240, 600, 270), 160, 500, kAir).circles = true;
  arm(define(Bomber, Motion::Air, 380, 1150, 210), 150, 400).circles = types[Bomber].dropsBombs = true;
  arm(define(Gunship, Motion::Air, 340, 1000, 130), 125, 320);
  define(Ferry, Motion::Air, 100, 300, 180).liftsMass = 500, types[Ferry].liftsWidth = 48;
  return types;
}

}  // namespace cbr::planner
