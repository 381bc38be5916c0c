// The engine gives a bot no voice of its own, so its lines go out as those of the player who hosts it.
#pragma once

#include "shim/engine.hpp"

namespace cbr {

void sayToAll(const Engine& engine, const std::string& line);
// A host who is an enemy would pass it to the wrong side, so then nothing is said.
void sayToAllies(const Engine& engine, const std::string& line);

}  // namespace cbr
