#include "host/adoption.hpp"

#include <optional>

#include "AISEvents.h"
#include "host/steering/steering.hpp"
#include "host/team.hpp"

namespace cbr {
namespace {

std::optional<int> ownUnitOf(int topic, const void* data) {
  switch (topic) {
    case EVENT_UNIT_CREATED:
      return static_cast<const SUnitCreatedEvent*>(data)->unit;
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

bool isUnfinished(int unit) { return team.engine->Unit_isBeingBuilt(team.engine.id, unit); }

// A script may make a site that has no builder, and AAI would crash on it.
bool isOrderedByAAI(const SUnitCreatedEvent& event) {
  const bool hasBuilder = event.builder >= 0 && team.ai->UnitTable()->units[event.builder].cons;
  return !isPlanned(event.builder) && (hasBuilder || team.type(team.ai->GetUnitDefId(event.unit)).moves());
}

}  // namespace

void Adoption::adopt(int unit) {
  if (team.ai->m_initialized && isUnfinished(unit))
    unknown_.insert(unit);
  else
    introduce(unit);
}

bool Adoption::intercepts(int topic, const void* data) {
  if (!team.ai->m_initialized) return false;
  const std::optional<int> unit = ownUnitOf(topic, data);
  if (!unit) return false;

  bool isLost = topic == EVENT_UNIT_DESTROYED;
  if (topic == EVENT_UNIT_GIVEN || topic == EVENT_UNIT_CAPTURED) {
    const int owner = topic == EVENT_UNIT_GIVEN ? static_cast<const SUnitGivenEvent*>(data)->newTeamId
                                                : static_cast<const SUnitCapturedEvent*>(data)->newTeamId;
    isLost = owner != team.engine.team();
    if (!isLost && isUnfinished(*unit)) unknown_.insert(*unit);
  }
  if (topic == EVENT_UNIT_CREATED && isUnfinished(*unit) &&
      !isOrderedByAAI(*static_cast<const SUnitCreatedEvent*>(data)))
    unknown_.insert(*unit);
  if (!unknown_.count(*unit)) return false;
  if (isLost) unknown_.erase(*unit);
  if (topic == EVENT_UNIT_FINISHED) unknown_.erase(*unit), introduce(*unit);
  return true;
}

}  // namespace cbr
