// Views of the team's combat units.
#pragma once

#include "host/steering/steering.hpp"
#include "host/team.hpp"
#include "shim/likings.hpp"

namespace cbr {

inline int armySize(bool withOrdered) {
  int size = 0;
  for (const auto& category : AAI::s_buildTree.GetCombatUnitCatgegories())
    size += withOrdered ? team.ai->UnitTable()->GetTotalNumberOfUnitsOfCategory(category)
                        : team.ai->UnitTable()->GetNumberOfActiveUnitsOfCategory(category);
  return size;
}

inline const UnitTypeDynamic& stockOf(UnitDefId type) {
  return team.ai->BuildTable()->units_dynamic[type.id];
}

inline const std::list<UnitDefId>& typesIn(AAIUnitCategory category) {
  return AAI::s_buildTree.GetUnitsInCategory(category, team.ai->GetSide());
}

}  // namespace cbr
