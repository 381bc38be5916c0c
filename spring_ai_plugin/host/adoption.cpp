#include "host/adoption.hpp"

#include <optional>

#include "AISEvents.h"
#include "host/team.hpp"

namespace cbr {
namespace {

std::optional<int> ownUnitOf(int topic, const void* data) {
  switch (topic) {
    case EVENT_UNIT_FINISHED:
      return static_cast<const SUnitFinishedEvent*>(data)->unit;
    case EVENT_UNIT_IDLE:
      return static_cast<const SUnitIdleEvent*>(data)->unit;
    case EVENT_UNIT_MOVE_FAILED:
      return static_cast<const SUnitMoveFailedEvent*>(data)->unit;
    case EVENT_UNIT_DAMAGED:
      return static_cast<const SUnitDamagedEvent*>(data)->unit;
    case EVENT_UNIT_DESTROYED:
      return static_cast<const SUnitDestroyedEvent*>(data)->unit;
    case EVENT_UNIT_GIVEN:
      return static_cast<const SUnitGivenEvent*>(data)->unitId;
    case EVENT_UNIT_CAPTURED:
      return static_cast<const SUnitCapturedEvent*>(data)->unitId;
    default:
      return std::nullopt;
  }
}

void claimMetalSpot(int mine, UnitDefId type) {
  const float3 place = team.ai->GetAICallback()->GetUnitPos(mine);
  AAISector* sector = team.ai->Map()->GetSectorOfPos(place);
  if (!sector) return;
  float3 site = place;
  team.ai->Map()->ConvertPositionToFinalBuildsite(site, AAI::s_buildTree.GetFootprint(type));
  for (AAIMetalSpot* spot : sector->metalSpots) spot->occupied |= spot->DoesSpotBelongToPosition(site);
  sector->AddExtractor(UnitId(mine), type, place);
}

// AAI takes the unit for a gift, but counts a builder as if it had ordered it, and a factory twice.
void introduce(int unit) {
  AAI& ai = *team.ai;
  const UnitDefId type = ai.GetUnitDefId(unit);
  const AAIUnitCategory& category = AAI::s_buildTree.GetUnitCategory(type);
  const bool isFirst = !ai.m_initialized, isFactory = AAI::s_buildTree.GetUnitType(type).IsFactory();
  if (category.IsMobileConstructor() || category.IsStaticConstructor())
    ai.BuildTable()->ConstructorRequested(type);
  if (category.IsStaticConstructor() && isFactory) ++ai.UnitTable()->futureFactories;
  if (category.IsMobileConstructor() || category.IsCommander()) {
    Command dropOldOrders(CMD_STOP);
    ai.GetAICallback()->GiveOrder(unit, &dropOldOrders);
  }

  ai.UnitCreated(unit, -1);
  if (!isFirst && isFactory) --ai.UnitTable()->activeFactories;
  if (!isFirst && category.IsCommander()) ai.UnitTable()->AddConstructor(UnitId(unit), type);
  if (category.IsMetalExtractor()) claimMetalSpot(unit, type);

  if (isFirst && !category.IsCommander()) {  // it is a constructor already
    ai.UnitTable()->UnitFinished(category);
    ++ai.BuildTable()->units_dynamic[type.id].active;
  } else {
    ai.UnitFinished(unit);
  }
}

}  // namespace

void Adoption::adopt(int unit) {
  if (team.engine->Unit_isBeingBuilt(team.engine.id, unit))
    unfinished_.insert(unit);
  else
    introduce(unit);
}

bool Adoption::intercepts(int topic, const void* data) {
  const std::optional<int> unit = ownUnitOf(topic, data);
  if (!unit) return false;
  if (topic == EVENT_UNIT_GIVEN || topic == EVENT_UNIT_CAPTURED) {
    const int owner = topic == EVENT_UNIT_GIVEN ? static_cast<const SUnitGivenEvent*>(data)->newTeamId
                                                : static_cast<const SUnitCapturedEvent*>(data)->newTeamId;
    if (owner != team.engine.team()) return unfinished_.erase(*unit) > 0;
    if (team.engine->Unit_isBeingBuilt(team.engine.id, *unit)) unfinished_.insert(*unit);
  }
  if (!unfinished_.count(*unit)) return false;
  if (topic == EVENT_UNIT_FINISHED || topic == EVENT_UNIT_DESTROYED) unfinished_.erase(*unit);
  if (topic == EVENT_UNIT_FINISHED) introduce(*unit);
  return true;
}

}  // namespace cbr
