// A small made-up game, with one type for each thing that the planner tells apart.
#pragma once

#include "shim/unit_type.hpp"

namespace cbr::planner {

// clang-format off
enum Type {
  Commander = 1, Mine, RichMine, Plant, Converter, Depot, Mast, Crane, Tower, FlakTower,
  BotLab, TankYard, Airfield, Shipyard, HoverYard, Works,
  Mason, Runner, Raider, Rocketeer, Flak, Tank, Mortar, Fighter, Bomber, Gunship, Ferry, Ship, Hovercraft,
  Engineer, Heavy, kTypeEnd
};
// clang-format on

// With what each type can do, but no roles or levels yet. A type's name is its number.
Catalogue madeUpGame();

}  // namespace cbr::planner
