#include "host/small_caches.hpp"

#include "host/team.hpp"

using cbr::team;

// Each has one entry to spare, because ids may count from 1.

template <>
void std::vector<springLegacyAI::UnitDef>::resize(size_type most) {
  *this = vector(team.engine->getUnitDefs(team.engine.id, nullptr, most) + 1);
}

template <>
void std::vector<springLegacyAI::WeaponDef>::resize(size_type) {
  *this = vector(team.engine->getWeaponDefs(team.engine.id) + 1);
}

template <>
void std::vector<springLegacyAI::FeatureDef>::resize(size_type most) {
  *this = vector(team.engine->getFeatureDefs(team.engine.id, nullptr, most) + 1);
}
