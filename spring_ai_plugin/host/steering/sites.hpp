// Where a planned building goes.
#pragma once

#include <optional>

#include "host/steering/field.hpp"

namespace cbr {

// The nearest site that leaves room to walk, and keeps clear of metal and of the factories' doors.
std::optional<float3> siteNear(const Unit& builder, const UnitType& building, const float3& place);

// Where to walk from within the factory, in which a unit stops all production. Empty for one outside.
std::optional<float3> wayOut(const Unit& unit, const Unit& factory);

// The nearest place for a mine that is free, safe and within the strategy's reach.
Spot* freeSpotFor(const Unit& builder, const UnitType& mine, float farthest);

}  // namespace cbr
