#include "host/steering/sites.hpp"

namespace cbr {
namespace {

constexpr float kStep = 32, kFarthestSite = 700;  // elmos
constexpr int kGap = 2, kFactoryGap = 6;          // map squares around a building
constexpr float kSpotRadius = 60, kDoorWidth = 110, kDoorLength = 260, kSafeMargin = 250;
constexpr int kRetry = 25 * kSecond;

// AAI's factories all face south.
bool isBeforeDoor(const float3& factory, const float3& place) {
  return std::abs(place.x - factory.x) < kDoorWidth && place.z > factory.z &&
         place.z < factory.z + kDoorLength;
}

bool blocksDoor(const UnitType& building, const float3& site) {
  const bool isFactory = building.role == "factory";
  if (isFactory && site.z + kDoorLength > AAIMap::ySize) return true;
  return std::any_of(field.own.begin(), field.own.end(), [&](const Unit& unit) {
    return (unit.type->role == "factory" && isBeforeDoor(unit.place, site)) ||
           (isFactory && unit.type->speed == 0 && isBeforeDoor(site, unit.place));
  });
}

bool engineAllows(const UnitType& building, const float3& site) {
  return team.ai->GetAICallback()->CanBuildAt(&team.ai->BuildTable()->GetUnitDef(building.id), site);
}

bool isFree(const UnitType& building, const float3& site) {
  const UnitFootprint& size = AAI::s_buildTree.GetFootprint(building.id);
  const int gap = building.role == "factory" ? kFactoryGap : kGap;
  const UnitFootprint room(size.xSize + 2 * gap, size.ySize + 2 * gap, size.invalidTileTypes);
  const MapPos corner(site.x / SQUARE_SIZE - room.xSize / 2, site.z / SQUARE_SIZE - room.ySize / 2);
  const auto isCovered = [&](const Spot& spot) {
    return spot.metal->pos.distance2D(site) < kSpotRadius + room.xSize * SQUARE_SIZE / 2;
  };
  return corner.x >= 0 && corner.y >= 0 && team.ai->Map()->CanBuildAt(corner, room) &&
         std::none_of(field.spots.begin(), field.spots.end(), isCovered) && !blocksDoor(building, site) &&
         engineAllows(building, site);
}

}  // namespace

std::optional<float3> siteNear(const Unit& builder, const UnitType& building, const float3& place) {
  const UnitFootprint& size = AAI::s_buildTree.GetFootprint(building.id);
  // Any nearer, and the builder would first have to step aside.
  const float clearance = std::max(size.xSize, size.ySize) * SQUARE_SIZE * 0.7f + kStep;
  for (int ring = 1; ring * kStep < kFarthestSite; ++ring) {
    for (int turn = 0; turn < 6 * ring; ++turn) {
      const float angle = turn * 2 * M_PI / (6 * ring);
      float3 site = place + float3(std::sin(angle), 0, -std::cos(angle)) * (ring * kStep);
      team.ai->Map()->ConvertPositionToFinalBuildsite(site, size);
      site.y = team.ai->GetAICallback()->GetElevation(site.x, site.z);
      if (builder.distanceTo(site) > clearance && isFree(building, site) && canReach(builder, site))
        return site;
    }
  }
  return std::nullopt;
}

std::optional<float3> wayOut(const Unit& unit, const Unit& factory) {
  const UnitFootprint& size = AAI::s_buildTree.GetFootprint(factory.type->id);
  const float3 offset = unit.place - factory.place;
  const float wall = size.ySize * SQUARE_SIZE / 2.0f;
  if (std::abs(offset.x) > size.xSize * SQUARE_SIZE / 2.0f || offset.z < -wall || offset.z > wall + kStep)
    return std::nullopt;
  return factory.place + float3(0, 0, kDoorLength);
}

Spot* freeSpotFor(const Unit& builder, const UnitType& mine, float farthest) {
  Spot* nearest = nullptr;
  for (Spot& spot : field.spots) {
    const float3& place = spot.metal->pos;
    const auto standsThere = [&](const Unit& unit) {
      return unit.type->speed == 0 && unit.distanceTo(place) < kSpotRadius;
    };
    if (builder.distanceTo(place) >= farthest || spot.metal->extractorUnitId.IsValid() ||
        (spot.triedAt >= 0 && field.frame < spot.triedAt + kRetry) ||
        field.depthOf(place) > team.strategy[BUILDER_REACH] || !canReach(builder, place) ||
        field.threatAt(place, kSafeMargin) > field.supportAt(place, 2 * kSafeMargin) / 2 ||
        std::any_of(field.own.begin(), field.own.end(), standsThere) ||
        std::any_of(field.enemies.begin(), field.enemies.end(),
                    [&](const auto& known) { return standsThere(known.second); }))
      continue;
    const auto& constructors = team.ai->UnitTable()->GetConstructors();
    const bool isClaimed = std::any_of(constructors.begin(), constructors.end(), [&](UnitId other) {
      return team.ai->UnitTable()->GetUnit(other).cons->GetBuildPos().distance2D(place) < kSpotRadius;
    });
    if (isClaimed || !engineAllows(mine, place)) continue;
    nearest = &spot;
    farthest = builder.distanceTo(place);
  }
  return nearest;
}

}  // namespace cbr
