// Starts the service on this machine, so that a player need not.
#pragma once

#include <chrono>

#include "shim/engine.hpp"

namespace cbr {

// Runs the script that `spring-cbr install` puts beside the shim, if the bot's service is to be on a port of
// this machine and nothing listens there. Then waits for it to listen, for at most `patience`.
void ensureLocalService(const Engine& engine, std::chrono::seconds patience);

}  // namespace cbr
