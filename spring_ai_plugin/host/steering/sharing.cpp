#include "host/steering/sharing.hpp"

#include "host/steering/steering.hpp"
#include "host/wrap.hpp"
#include "planner/world.hpp"

namespace cbr {

void release(int unit) {
  if (!team.ai->m_initialized || !team.ai->UnitTable()->units[unit].cons) return;
  AAIConstructor& constructor = *team.ai->UnitTable()->units[unit].cons;
  if (constructor.IsHeadingToBuildsite()) return constructor.ConstructionFailed();
  if (constructor.build_task) constructor.build_task->m_constructor.Invalidate();
  if (constructor.m_assistUnitId.IsValid())
    if (AAIConstructor* helped = team.ai->UnitTable()->GetUnit(constructor.m_assistUnitId).cons)
      helped->RemoveAssitant(constructor.m_myUnitId.id);
  constructor.m_assistUnitId.Invalidate();
  constructor.ConstructionFinished();
}

bool isPlanned(int unit) {
  if (unit < 0 || (team.strategy.isNeutral(PLANNED_ECONOMY) && team.strategy.isNeutral(SQUAD_SHARE)))
    return false;
  const int type = team.engine->Unit_getDef(team.engine.id, unit);
  return type > 0 && planner::leads(team.strategy, unit, team.type(type));
}

// AAI may be walking through its set, whose iterators survive a swap but not an erasure.
HiddenBuilders::HiddenBuilders() {
  auto& constructors = team.ai->UnitTable()->m_constructors;
  all_.swap(constructors);
  std::copy_if(all_.begin(), all_.end(), std::inserter(constructors, constructors.end()),
               [](UnitId unit) { return !isPlanned(unit.id); });
}

HiddenBuilders::~HiddenBuilders() { all_.swap(team.ai->UnitTable()->m_constructors); }

WRAP(_ZN12AAIUnitTable11FindBuilderE9UnitDefIdb, AAIConstructor*, FindBuilder, AAIUnitTable* units,
     UnitDefId building, bool commanderMay) {
  const HiddenBuilders hidden;
  return realFindBuilder(units, building, commanderMay);
}

// AAI asks for another builder whenever it finds none, and it does not find the planner's.
WRAP(_ZN13AAIBuildTable17RequestBuilderForE9UnitDefId, void, RequestBuilderFor, AAIBuildTable* table,
     UnitDefId building) {
  if (!team.chance(team.strategy[PLANNED_ECONOMY])) realRequestBuilderFor(table, building);
}

}  // namespace cbr
