#include "host/small_caches.hpp"

#include "host/team.hpp"

// Unit types count from 1.
template <>
void std::vector<springLegacyAI::UnitDef>::resize(size_type most) {
  vector(std::min<size_type>(most, cbr::team.engine->getUnitDefs(cbr::team.engine.id, nullptr, most) + 1))
      .swap(*this);
}

template <>
void std::vector<springLegacyAI::WeaponDef>::resize(size_type most) {
  vector(std::min<size_type>(most, cbr::team.engine->getWeaponDefs(cbr::team.engine.id) + 1)).swap(*this);
}
