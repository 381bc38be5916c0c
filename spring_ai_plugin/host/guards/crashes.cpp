// Guards against AAI's crashes. They hold for both sides, and change nothing where AAI's own code is valid.
#include "System/FastMath.h"
#include "host/team.hpp"
#include "host/wrap.hpp"

namespace {

// Sums `threatIn` along AAI's line between two sectors, which can start or end beyond the map's edge.
template <typename ThreatIn>
float threatAlong(const SectorIndex& from, const SectorIndex& to, ThreatIn threatIn) {
  const float east = to.x - from.x, south = to.y - from.y;
  const float perStep = fastmath::isqrt2_nosse(east * east + south * south);
  float sum = 0;
  for (float step = 1;; ++step) {
    const SectorIndex here(from.x + static_cast<int>(step * east * perStep),
                           from.y + static_cast<int>(step * south * perStep));
    const bool onMap = here.x >= 0 && here.y >= 0 && here.x < AAIMap::xSectors && here.y < AAIMap::ySectors;
    if (onMap && !(here == from)) sum += threatIn(here.x, here.y);
    if (here == to || step > east + south) return sum;
  }
}

}  // namespace

template <>
float AAIThreatMap::CalculateThreat<EThreatType::COMBAT_POWER>(const AAITargetType& type,
                                                               const SectorIndex& from, const SectorIndex& to,
                                                               const SectorMap&) const {
  return threatAlong(from, to, [&](int x, int y) {
    return m_estimatedEnemyCombatPowerForSector[x][y].GetValueOfTargetType(type);
  });
}

template <>
float AAIThreatMap::CalculateThreat<EThreatType::ALL>(const AAITargetType& type, const SectorIndex& from,
                                                      const SectorIndex& to, const SectorMap& sectors) const {
  return threatAlong(from, to, [&](int x, int y) {
    return m_estimatedEnemyCombatPowerForSector[x][y].GetValueOfTargetType(type) +
           sectors[x][y].GetLostUnits(type);
  });
}

namespace cbr {

// AAI sizes this map by the width squared. It then shrinks the vector, which keeps the memory that it
// overruns.
void makeRoomForTallMaps(const Engine& engine) {
  const size_t side = std::max(engine->Map_getWidth(engine.id), engine->Map_getHeight(engine.id)) / 4 + 1;
  AAIMap::plateau_map.assign(side * side, 0);
}

// AAI looks at the first group of an attack even when every group has died.
WRAP(_ZN9AAIAttack20HasTargetBeenClearedEv, bool, HasTargetBeenCleared, AAIAttack* attack) {
  return attack->m_combatUnitGroups.empty() || realHasTargetBeenCleared(attack);
}

// A rally point off the map has no sector.
WRAP(_ZN8AAIGroup23CheckUpdateOfRallyPointEv, void, CheckUpdateOfRallyPoint, AAIGroup* group) {
  if (team.ai->Map()->GetSectorOfPos(group->m_rallyPoint)) realCheckUpdateOfRallyPoint(group);
}

// AAI asks a builder's empty queue for its length when that builder is a building.
WRAP(_ZNK14AAIConstructor30IsAssitanceByNanoTurretDesiredEv, bool, WantsTurret, AAIConstructor* constructor) {
  return constructor->m_buildqueue.IsValid() && realWantsTurret(constructor);
}

// A unit that a script has made or changed may die without the group or the record that its kind should have.
WRAP(_ZN8AAIGroup10RemoveUnitE6UnitIdS0_, bool, RemoveUnit, AAIGroup* group, UnitId unit, UnitId attacker) {
  return group && realRemoveUnit(group, unit, attacker);
}

WRAP(_ZN8AAIGroup16UpdateRallyPointEv, void, UpdateRallyPoint, AAIGroup* group) {
  if (group) realUpdateRallyPoint(group);
}

WRAP(_ZN12AAIUnitTable17RemoveConstructorE6UnitId9UnitDefId, void, RemoveConstructor, AAIUnitTable* units,
     UnitId unit, UnitDefId type) {
  if (units->units[unit.id].cons) realRemoveConstructor(units, unit, type);
}

// AAI keeps a constructor on its list if the unit was of another kind too, and later asks for the lost
// record.
WRAP(_ZN12AAIUnitTable10RemoveUnitEi, void, ForgetUnit, AAIUnitTable* units, int unit) {
  if (unit < static_cast<int>(units->units.size()) && units->units[unit].cons)
    units->RemoveConstructor(UnitId(unit), units->units[unit].cons->m_myDefId);
  realForgetUnit(units, unit);
}

// AAI counts losses only by the ways of moving, and writes past that list for a static unit that is no
// building.
WRAP(_ZN9AAISector18UpdateThreatValuesE9UnitDefIdS0_, void, CountLoss, AAISector* sector, UnitDefId lost,
     UnitDefId attacker) {
  const UnitDefId counted = AAI::s_buildTree.GetUnitCategory(lost).IsBuilding() ? attacker : lost;
  if (AAI::s_buildTree.GetTargetType(counted).GetArrayIndex() < AAITargetType::numberOfMobileTargetTypes)
    realCountLoss(sector, lost, attacker);
}

// AAI can report on a site or a unit whose builder it has already deleted.
WRAP(_ZN14AAIConstructor19ConstructionStartedE6UnitIdP12AAIBuildTask, void, ConstructionStarted,
     AAIConstructor* constructor, UnitId unit, AAIBuildTask* task) {
  if (constructor) realConstructionStarted(constructor, unit, task);
}

}  // namespace cbr
