// Gives each unit type a technology level and a role, from what it can do.
#pragma once

#include <functional>

#include "shim/unit_type.hpp"

namespace cbr {

constexpr float kScoutSpeed = 120;  // elmos a second

// `overruled` holds pairs of a type's name and a role's, separated by spaces.
void assignRoles(Catalogue& types, int startType, const std::string& overruled);

// Artillery, long range, raider or assault, by comparison with the peers of the same level.
Role groundRole(const Catalogue& types, const UnitType& type,
                const std::function<bool(const UnitType&)>& isPeer,
                const std::function<float(const UnitType&)>& rangeOf);

}  // namespace cbr
