// Where the team starts when a lobby lets players choose inside start boxes.
#pragma once

#include "shim/engine.hpp"

namespace cbr {

// Does nothing in other matches. Without a choice, the engine puts the whole alliance in its box's corner.
void chooseStartPlace(const Engine& engine);

}  // namespace cbr
