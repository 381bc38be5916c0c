// Finds the service, and starts it on this machine so that a player need not.
#pragma once

#include <chrono>

#include "shim/engine.hpp"

namespace cbr {

std::string serviceAddress(const Engine& engine);

// Runs the script that `spring-cbr install` puts beside the shim, if the bot is to use its user's own service
// and that is not running. Then waits for it to listen, for at most `patience`.
void ensureLocalService(const Engine& engine, std::chrono::seconds patience);

}  // namespace cbr
