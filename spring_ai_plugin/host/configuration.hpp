// Finds or derives the configuration files that AAI needs.
#pragma once

#include <filesystem>

#include "shim/catalogue.hpp"

namespace cbr {

// Empties and returns the team's own folder, so that nothing learned in one match reaches the next.
std::filesystem::path freshFolder(const Engine& engine);

// The `config` option's file, else the one that AAI ships for this game, else one derived from the units.
std::filesystem::path gameConfiguration(const Engine& engine, const Catalogue& catalogue, int startType,
                                        const std::filesystem::path& folder);

}  // namespace cbr
