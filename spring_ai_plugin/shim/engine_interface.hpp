// The rest of the plugin knows only Spring 106's table of callbacks. This gives it one on Recoil too.
#pragma once

#include <optional>
#include <string>

#include "shim/engine.hpp"

namespace cbr {

// Such as "Spring 106" or "Recoil 2025.04.10".
std::string engineName(const Engine& engine);

// For an unknown engine it gives nothing, and says why in the engine's log.
std::optional<Engine> adapt(int ai, const void* enginesTable);

}  // namespace cbr
