// The wrapper around the AI interface makes room for 32,000 unit types and as many weapons and features,
// which takes longer than a minute of play. This header is forced into its source file, and sizes the caches
// to the game instead.
#pragma once

#include <vector>

#include "LegacyCpp/FeatureDef.h"
#include "LegacyCpp/UnitDef.h"
#include "LegacyCpp/WeaponDef.h"

template <>
void std::vector<springLegacyAI::UnitDef>::resize(size_type);

template <>
void std::vector<springLegacyAI::WeaponDef>::resize(size_type);

template <>
void std::vector<springLegacyAI::FeatureDef>::resize(size_type);
