// Finds or derives the configuration files that AAI needs.
#pragma once

#include <filesystem>

#include "shim/catalogue.hpp"

namespace cbr {

// Empties and returns the team's own folder, so that nothing learned in one match reaches the next.
std::filesystem::path freshFolder(const Engine& engine);

// The game configuration that AAI ships for this game, or an empty path.
std::filesystem::path shippedConfiguration(const Engine& engine);

// Writes a game configuration into the team's folder, from the unit types alone.
std::filesystem::path derivedConfiguration(const Catalogue& catalogue, const std::filesystem::path& folder);

// AAI crashes on a start unit that its configuration does not name. Empty if all is well.
std::string startUnitFault(const Engine& engine, const std::filesystem::path& path, const UnitType& start);

}  // namespace cbr
