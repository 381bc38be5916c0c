// The engine as AAI sees it: the real callback table with a few entries replaced.
#pragma once

#include <filesystem>

#include "shim/engine.hpp"

namespace cbr {

// AAI writes under `folder` and reads its game configuration from `config`.
// With `lockstep`, its orders go to the referee gadget instead of through the engine's server.
const SSkirmishAICallback* callbacksForAAI(const Engine& engine, const std::filesystem::path& folder,
                                           const std::filesystem::path& config, bool lockstep);

}  // namespace cbr
