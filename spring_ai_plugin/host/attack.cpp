// Steers when AAI attacks, with what, and where. It knows only what the team itself has seen.
#include <optional>

#include "host/army.hpp"
#include "host/wrap.hpp"

namespace cbr {
namespace {

constexpr float kFramesPerMinute = 1800;
constexpr float kHuntRadius = 0.2f;  // in map diagonals, at full COMMANDER_PRIORITY

std::optional<float3> commanderLastSeen;

bool isTimeToAttack() { return team.frame() >= team.strategy[ATTACK_MINUTE] * kFramesPerMinute; }

bool mayLaunch() {
  return isTimeToAttack() &&
         (team.strategy.isNeutral(ATTACK_ARMY) || armySize(false) >= team.strategy[ATTACK_ARMY]);
}

std::optional<int> visibleEnemyCommander() {
  IAICallback* view = team.ai->GetAICallback();
  std::vector<int>& units = team.ai->Map()->UnitsInLOS();
  const int count = view->GetEnemyUnits(units.data());
  for (int i = 0; i < count; ++i) {
    const UnitDefId type = team.ai->GetUnitDefId(units[i]);
    if (type.IsValid() && team.type(type).isStartUnit) return units[i];
  }
  return std::nullopt;
}

void sendNearbyGroupsAt(int commander) {
  const float radius = team.strategy[COMMANDER_PRIORITY] * kHuntRadius * mapDiagonal();
  for (const auto& category : AAI::s_buildTree.GetCombatUnitCatgegories()) {
    for (AAIGroup* group : team.ai->GetUnitGroupsList(category)) {
      if (group->GetCurrentSize() == 0 || !group->GetUnitTypeOfGroup().IsAssaultUnit() ||
          group->GetGroupPosition().distance2D(*commanderLastSeen) > radius)
        continue;
      Command order(CMD_ATTACK);
      order.PushParam(commander);
      group->GiveOrderToGroup(&order, AAIConstants::defendBaseUrgency, UNIT_ATTACKING, "commander");
    }
  }
}

}  // namespace

WRAP(_ZNK8AAIGroup20IsAvailableForAttackEv, bool, IsAvailableForAttack, const AAIGroup* group) {
  if (!mayLaunch()) return false;
  return realIsAvailableForAttack(group) ||
         (!group->m_attack && group->GetCurrentSize() > 0 && group->GetUnitTypeOfGroup().IsAssaultUnit() &&
          team.chance(team.strategy[ATTACK_COMMITMENT]));
}

WRAP(_ZN9AAIAttack13CheckIfFailedEv, bool, CheckIfFailed, AAIAttack* attack) {
  if (!isTimeToAttack()) return true;
  if (team.strategy.isNeutral(ATTACK_BOLDNESS) || attack->m_combatUnitGroups.empty())
    return realCheckIfFailed(attack);
  const float boldness = team.strategy[ATTACK_BOLDNESS];
  const float3 position = (*attack->m_combatUnitGroups.begin())->GetGroupPosition();
  return !attack->SufficientCombatPowerToAttackSector(attack->m_attackDestination, boldness) ||
         !attack->SufficientCombatPowerAt(team.ai->Map()->GetSectorOfPos(position), boldness);
}

WRAP(_ZN9AAIAttack31DetermineSectorToContinueAttackEv, const AAISector*, NextSector, AAIAttack* attack) {
  if (team.strategy.isNeutral(ATTACK_BOLDNESS)) return realNextSector(attack);
  MobileTargetTypeValues attackers;
  attack->DetermineTargetTypeOfInvolvedUnits(attackers);
  const AAISector* next = team.ai->Map()->DetermineSectorToContinueAttack(
      attack->m_attackDestination, attackers, attack->GetMovementTypeOfAssignedUnits());
  return attack->SufficientCombatPowerToAttackSector(next, team.strategy[ATTACK_BOLDNESS]) ? next : nullptr;
}

WRAP(
    _ZNK12AAIThreatMap23DetermineSectorToAttackERK13AAITargetTypeRK6MapPosRKSt6vectorIS6_I9AAISectorSaIS7_EESaIS9_EE,
    const AAISector*, FirstSector, const AAIThreatMap* threats, const AAITargetType& attackers,
    const MapPos& base, const SectorMap& sectors) {
  if (commanderLastSeen && team.chance(team.strategy[COMMANDER_PRIORITY])) {
    const AAISector* sector = team.ai->Map()->GetSectorOfPos(*commanderLastSeen);
    if (sector && sector->GetNumberOfEnemyBuildings() > 0) return sector;
  }
  return realFirstSector(threats, attackers, base, sectors);
}

void steerAttack(int frame) {
  if (frame % 60 != 23 || team.strategy.isNeutral(COMMANDER_PRIORITY)) return;
  if (const auto commander = visibleEnemyCommander()) {
    commanderLastSeen = team.ai->GetAICallback()->GetUnitPos(*commander);
    if (isTimeToAttack()) sendNearbyGroupsAt(*commander);
  }
}

}  // namespace cbr
