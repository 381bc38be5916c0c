// Steers the defence of the team's own commander, which AAI leaves to stand and die.
#include "host/steering/army.hpp"

namespace cbr {
namespace {

constexpr float kAlarmRadius = 750;    // elmos around the commander
constexpr float kRecallRadius = 0.3f;  // in map diagonals, at full COMMANDER_GUARD
constexpr float kRetreatStep = 350;    // elmos
constexpr float kOutnumbered = 0.2f;   // the intruders' cost, as a share of the commander's

struct Intruders {
  float cost = 0;
  float3 nearest;
  AAITargetType kind;
};

AAIConstructor* ownCommander() {
  for (UnitId unit : team.ai->UnitTable()->GetConstructors()) {
    AAIConstructor* constructor = team.ai->UnitTable()->GetUnit(unit).cons;
    if (team.type(constructor->m_myDefId).isStartUnit) return constructor;
  }
  return nullptr;
}

// Only those in the team's own sight.
Intruders intrudersAround(const float3& place) {
  IAICallback* view = team.ai->GetAICallback();
  std::vector<int>& units = team.ai->Map()->UnitsInLOS();
  Intruders found;
  const int count = view->GetEnemyUnits(units.data(), place, kAlarmRadius);
  for (int i = 0; i < count; ++i) {
    const UnitDefId type = team.ai->GetUnitDefId(units[i]);
    if (!type.IsValid() || !AAI::s_buildTree.GetUnitCategory(type).IsCombatUnit()) continue;
    const float3 position = view->GetUnitPos(units[i]);
    if (found.cost == 0 || position.distance2D(place) < found.nearest.distance2D(place)) {
      found.nearest = position;
      found.kind = AAI::s_buildTree.GetTargetType(type);
    }
    found.cost += AAI::s_buildTree.GetTotalCost(type);
  }
  return found;
}

}  // namespace

void steerGuard(int frame) {
  if (frame % 60 != 53 || team.strategy.isNeutral(COMMANDER_GUARD)) return;
  AAIConstructor* commander = ownCommander();
  if (!commander) return;
  const float3 place = team.ai->GetAICallback()->GetUnitPos(commander->m_myUnitId.id);
  const Intruders intruders = intrudersAround(place);
  if (intruders.cost == 0) return;

  const float radius = team.strategy[COMMANDER_GUARD] * kRecallRadius * mapDiagonal();
  for (const auto& category : AAI::s_buildTree.GetCombatUnitCatgegories())
    for (AAIGroup* group : team.ai->GetUnitGroupsList(category))
      if (group->GetCurrentSize() > 0 && group->GetUnitTypeOfGroup().CanFightTargetType(intruders.kind) &&
          group->GetGroupPosition().distance2D(place) <= radius)
        group->DefendUnit(commander->m_myUnitId, intruders.nearest, AAIConstants::defendBaseUrgency);

  if (intruders.kind.IsAir() ||
      intruders.cost < kOutnumbered * AAI::s_buildTree.GetTotalCost(commander->m_myDefId))
    return;
  float3 refuge =
      place + (place - intruders.nearest) * (kRetreatStep / (1 + place.distance2D(intruders.nearest)));
  refuge.x = std::clamp(refuge.x, 50.0f, AAIMap::xSize - 50.0f);
  refuge.z = std::clamp(refuge.z, 50.0f, AAIMap::ySize - 50.0f);
  Command order(CMD_MOVE);
  order.PushPos(refuge);
  team.ai->Execute()->GiveOrder(&order, commander->m_myUnitId.id, "commander");
}

}  // namespace cbr
