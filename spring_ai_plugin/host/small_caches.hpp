// The wrapper around the AI interface makes room for 32,000 unit types and as many weapons, which takes
// longer than a minute of play. This header is forced into its source file, and sizes both caches to the game
// instead.
#pragma once

#include <vector>

#include "LegacyCpp/UnitDef.h"
#include "LegacyCpp/WeaponDef.h"

template <>
void std::vector<springLegacyAI::UnitDef>::resize(size_type);

template <>
void std::vector<springLegacyAI::WeaponDef>::resize(size_type);
