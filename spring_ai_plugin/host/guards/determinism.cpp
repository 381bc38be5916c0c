// Removes what would make AAI play differently in two runs of one seed.
#include <cstring>
#include <tuple>

#include "host/team.hpp"
#include "host/wrap.hpp"

namespace cbr {

WRAP(rand, int, Rand) { return team.aaiRandom() >> 1; }

WRAP(srand, void, Srand, unsigned) {}

// Some of AAI's constructors leave members unset.
WRAP(_Znwm, void*, New, size_t size) { return std::memset(realNew(size), 0, size); }

}  // namespace cbr

// Groups are only ever appended to their category's list, so a place in it is a lasting name.
bool std::less<AAIGroup*>::operator()(const AAIGroup* left, const AAIGroup* right) const {
  const auto place = [](const AAIGroup* group) {
    const auto& groups = group->ai->GetUnitGroupsList(group->m_category);
    return std::pair(group->m_category.GetArrayIndex(),
                     std::distance(groups.begin(), std::find(groups.begin(), groups.end(), group)));
  };
  return place(left) < place(right);
}

// Only targets that are alike in every way fall back on their address.
bool std::less<AirRaidTarget*>::operator()(const AirRaidTarget* left, const AirRaidTarget* right) const {
  const auto key = [](const AirRaidTarget* target) {
    return std::tuple(target->m_unitId.id, target->m_unitDefId.id, target->m_position.x, target->m_position.z,
                      reinterpret_cast<uintptr_t>(target));
  };
  return key(left) < key(right);
}
