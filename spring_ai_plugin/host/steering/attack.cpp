// Steers when AAI attacks, with what, and where. It knows only what the team itself has seen.
#include <optional>
#include <set>

#include "host/steering/army.hpp"
#include "host/steering/steering.hpp"
#include "host/wrap.hpp"

namespace cbr {
namespace {

constexpr float kFramesPerMinute = 1800;
constexpr float kHuntRadius = 0.2f;  // in map diagonals, at full COMMANDER_PRIORITY

constexpr float kSparingMargin = 150;  // elmos beyond a unit's range

std::optional<float3> commanderLastSeen;
std::set<int> holdingFire;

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

// Units also fire at its dot on the radar, and in the moment in which it comes back into sight.
std::optional<float3> whereabouts(std::optional<int> visibleCommander) {
  static int commander = -1, foundAt = -kFramesPerMinute;
  static float3 place;
  commander = visibleCommander.value_or(commander);
  if (const float3 now = team.ai->GetAICallback()->GetUnitPos(commander); now != ZeroVector)
    place = now, foundAt = team.frame();
  return team.frame() < foundAt + kFramesPerMinute ? std::optional(place) : std::nullopt;
}

// Groups near the enemy commander go for it or, at a negative priority, fall back from it.
void reactTo(int commander) {
  const float priority = team.strategy[COMMANDER_PRIORITY],
              radius = std::abs(priority) * kHuntRadius * mapDiagonal();
  for (const auto& category : AAI::s_buildTree.GetCombatUnitCatgegories()) {
    for (AAIGroup* group : team.ai->GetUnitGroupsList(category)) {
      if (group->GetCurrentSize() == 0 || !group->GetUnitTypeOfGroup().IsAssaultUnit() ||
          group->GetGroupPosition().distance2D(*commanderLastSeen) > radius)
        continue;
      if (priority > 0) {
        Command order(CMD_ATTACK);
        order.PushParam(commander);
        group->GiveOrderToGroup(&order, AAIConstants::defendBaseUrgency, UNIT_ATTACKING, "commander");
      } else if (group->m_attack) {
        team.ai->m_attackManager->AbortAttack(group->m_attack);
      } else {
        group->RetreatToRallyPoint();
      }
    }
  }
}

// Units fire at will even as they fall back, so sparing the commander takes an order of its own.
void holdFireNear(std::optional<float3> commander) {
  IAICallback* view = team.ai->GetAICallback();
  std::set<int> near;
  std::vector<int>& units = team.ai->Map()->UnitsInLOS();
  for (int i = 0, count = commander ? view->GetFriendlyUnits(units.data()) : 0; i < count; ++i) {
    const UnitType& type = team.type(team.ai->GetUnitDefId(units[i]));
    const float distance = view->GetUnitPos(units[i]).distance2D(*commander);
    if (type.range > 0 && !type.isStartUnit && distance < type.range + kSparingMargin &&
        view->GetUnitTeam(units[i]) == team.engine.team() && !isPlanned(units[i]))
      near.insert(units[i]);
  }
  std::vector<int> changed;
  std::set_symmetric_difference(near.begin(), near.end(), holdingFire.begin(), holdingFire.end(),
                                std::back_inserter(changed));
  for (int unit : changed) {
    Command order(CMD_FIRE_STATE);
    order.PushParam(near.count(unit) ? FIRESTATE_HOLDFIRE : FIRESTATE_FIREATWILL);
    view->GiveOrder(unit, &order);
    if (near.count(unit))  // or it would keep its target
      team.engine.order(unit, CMD_STOP, {}, team.engine.option("orders") == "lockstep");
  }
  holdingFire = near;
}

}  // namespace

void freeWeapons() {
  if (!holdingFire.empty()) holdFireNear(std::nullopt);
}

bool isTimeToAttack() { return team.frame() >= team.strategy[ATTACK_MINUTE] * kFramesPerMinute; }

bool mayLaunch() {
  return isTimeToAttack() &&
         (team.strategy.isNeutral(ATTACK_ARMY) || armySize(false) >= team.strategy[ATTACK_ARMY]);
}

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
  const double priority = team.strategy[COMMANDER_PRIORITY];
  if (frame % 15 != 8 || (priority == 0 && holdingFire.empty())) return;
  const auto commander = visibleEnemyCommander();
  holdFireNear(priority < 0 ? whereabouts(commander) : std::nullopt);
  if (!commander || frame % 60 != 23 || priority == 0) return;
  commanderLastSeen = team.ai->GetAICallback()->GetUnitPos(*commander);
  if (isTimeToAttack() || priority < 0) reactTo(*commander);
}

}  // namespace cbr
