// Where a planned building goes.
#pragma once

#include "planner/module.hpp"

namespace cbr::planner {

struct Sites : Module {
  // AAI's factories all face south.
  bool isBeforeDoor(const Point& factory, const Point& place) {
    return std::abs(place.x - factory.x) < kDoorWidth && place.z > factory.z &&
           place.z < factory.z + kDoorLength;
  }

  bool blocksDoor(const Type& building, const Point& site) {
    const bool isFactory = building.role == "factory";
    if (isFactory && site.z + kDoorLength > world.size.z) return true;
    return std::any_of(knowledge.own.begin(), knowledge.own.end(), [&](const Unit& unit) {
      return (unit.type->role == "factory" && isBeforeDoor(unit.place, site)) ||
             (isFactory && unit.type->speed == 0 && isBeforeDoor(site, unit.place));
    });
  }

  bool isFree(const Type& building, const Point& site) {
    const Type& size = building;
    const int gap = building.role == "factory" ? kFactoryGap : kGap;
    const auto isCovered = [&](const Spot& spot) {
      return spot.place.distanceTo(site) < kSpotRadius + (size.xSize + 2 * gap) * kSquare / 2;
    };
    return world.hasRoom(building, site, gap) &&
           std::none_of(knowledge.spots.begin(), knowledge.spots.end(), isCovered) &&
           !blocksDoor(building, site) && world.canBuild(building, site);
  }

  std::optional<Point> siteNear(const Unit& builder, const Type& building, const Point& place) {
    const Type& size = building;
    // Any nearer, and the builder would first have to step aside.
    const float clearance = std::max(size.xSize, size.zSize) * kSquare * 0.7f + kSiteStep;
    for (int ring = 1; ring * kSiteStep < kFarthestSite; ++ring) {
      for (int turn = 0; turn < 6 * ring; ++turn) {
        const float angle = turn * 2 * M_PI / (6 * ring);
        Point site = place + Point{std::sin(angle), -std::cos(angle)} * (ring * kSiteStep);
        site = world.snapped(building, site);
        if (builder.distanceTo(site) > clearance && isFree(building, site) && world.canReach(builder, site))
          return site;
      }
    }
    return std::nullopt;
  }

  std::optional<Point> wayOut(const Unit& unit, const Unit& factory) {
    const Type& size = *factory.type;
    const Point offset = unit.place - factory.place;
    const float wall = size.zSize * kSquare / 2.0f;
    if (std::abs(offset.x) > size.xSize * kSquare / 2.0f || offset.z < -wall || offset.z > wall + kSiteStep)
      return std::nullopt;
    return factory.place + Point{0, kDoorLength};
  }

  Spot* freeSpotFor(const Unit& builder, const Type& mine, float farthest) {
    Spot* nearest = nullptr;
    for (Spot& spot : knowledge.spots) {
      const Point& place = spot.place;
      const auto standsThere = [&](const Unit& unit) {
        return unit.type->speed == 0 && unit.distanceTo(place) < kSpotRadius;
      };
      if (builder.distanceTo(place) >= farthest ||
          (spot.triedAt >= 0 && knowledge.frame < spot.triedAt + kRetry) ||
          knowledge.depthOf(place) > world.strategy[BUILDER_REACH] || !world.canReach(builder, place) ||
          knowledge.threatAt(place, kSafeMargin) > knowledge.supportAt(place, 2 * kSafeMargin) / 2 ||
          std::any_of(knowledge.own.begin(), knowledge.own.end(), standsThere) ||
          std::any_of(knowledge.enemies.begin(), knowledge.enemies.end(),
                      [&](const auto& known) { return standsThere(known.second); }))
        continue;
      if (world.isClaimed(spot.id, kSpotRadius) || !world.canBuild(mine, place)) continue;
      nearest = &spot;
      farthest = builder.distanceTo(place);
    }
    return nearest;
  }
};

}  // namespace cbr::planner
