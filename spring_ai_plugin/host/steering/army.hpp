// Views of the team's combat units.
#pragma once

#include "host/steering/steering.hpp"
#include "host/team.hpp"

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

// The strategy's liking for a way of moving, from -1 to 1.
inline double motionLiking(const UnitType& type) {
  if (type.motion == "bot") return team.strategy[PREFER_BOTS];
  if (type.motion == "vehicle") return team.strategy[PREFER_VEHICLES];
  return type.motion == "air" ? team.strategy[PREFER_AIRCRAFT] : 0;
}

// The sum of the strategy's likings that apply to a combat unit.
double liking(const UnitType& type);

bool armyIsFull();
bool mayLaunch();

// Whether ATTACK_MINUTE has come.
bool isTimeToAttack();

inline bool isFighter(const UnitType& type) {
  return type.speed > 0 && type.range > 0 && type.builds.empty() && type.role != "scout" &&
         type.motion != "ship";
}

}  // namespace cbr
