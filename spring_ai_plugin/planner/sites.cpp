#include "planner/sites.hpp"

namespace cbr::planner {
namespace {

constexpr Point kFacings[] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
constexpr float kBuildGrid = 16;  // the engine's

Point snapped(const UnitType& building, Point site, int facing) {
  const Point half = Plot::of(building, site, facing).half, corner = (site - half) * (1 / kBuildGrid);
  return Point{std::round(corner.x), std::round(corner.z)} * kBuildGrid + half;
}

}  // namespace

Plot Plot::of(const UnitType& building, Point centre, int facing) {
  return {
      centre,
      (facing % 2 ? Point{building.length, building.width} : Point{building.width, building.length}) * 0.5f};
}

Plot Plot::doorOf(const UnitType& factory, Point centre, int facing) {
  const Point half{factory.width / 2, kDoorLength / 2};
  return {centre + kFacings[facing] * ((factory.length + kDoorLength) / 2),
          facing % 2 ? Point{half.z, half.x} : half};
}

bool Plot::overlaps(const Plot& other, float gap) const {
  return std::abs(centre.x - other.centre.x) < half.x + other.half.x + gap &&
         std::abs(centre.z - other.centre.z) < half.z + other.half.z + gap;
}

std::vector<Sites::Neighbour> Sites::neighbours(Point place, float radius) const {
  std::vector<Neighbour> found;
  const auto add = [&](const UnitType& type, Point centre, int facing) {
    if (type.moves() || centre.distanceTo(place) > radius) return;
    found.push_back({Plot::of(type, centre, facing), type.role == Role::Factory ? kFactoryGap : kGap});
    if (type.role == Role::Factory) found.push_back({Plot::doorOf(type, centre, facing), kGap});
  };
  for (const auto* units : {&world.own, &world.allies})
    for (const Unit& unit : *units) add(*unit.type, unit.place, unit.facing);
  for (const auto& [unit, task] : orders.tasks())
    if (task.isAwaited()) add(world.types[task.order.target], task.order.place, task.order.facing);
  for (const Spot& spot : world.spots)
    if (!spot.isOfField && spot.place.distanceTo(place) < radius)
      found.push_back({{spot.place, {kSpotRadius, kSpotRadius}}, 0});
  return found;
}

bool Sites::hasWayOut(const UnitType& factory, Point site, int facing) const {
  const Point exit = site + kFacings[facing] * (factory.length / 2 + kDoorLength);
  return terrain.contains(exit) && std::all_of(factory.builds.begin(), factory.builds.end(), [&](int id) {
           const UnitType& product = world.types[id];
           if (!product.isCombat() || product.flies()) return true;
           const auto home = terrain.groundFor(product, world.start, kCoast);
           return terrain.suits(product, (site + exit) * 0.5f) && terrain.suits(product, exit) &&
                  (product.motion == Motion::Ship || !home ||
                   terrain.approach(product, exit, *home, kNearby));
         });
}

std::optional<Order> Sites::near(const Unit& builder, const UnitType& building, Point place) const {
  const bool isFactory = building.role == Role::Factory;
  const auto ground = terrain.groundFor(building, place, isFactory ? kCoast : kNearby);
  if (!ground) return std::nullopt;
  const std::vector<Neighbour> around = neighbours(*ground, kFarthestSite + kNearby);
  const auto isClear = [&](const Plot& plot, float gap) {
    return std::none_of(around.begin(), around.end(), [&](const Neighbour& each) {
      return plot.overlaps(each.plot, each.gap ? std::max(gap, each.gap) : 0);
    });
  };
  const Point way = knowledge.enemyHome - place;
  const int forward = std::abs(way.x) > std::abs(way.z) ? (way.x > 0 ? 1 : 3) : (way.z > 0 ? 0 : 2);
  Order order{builder.id, Action::Build, building.id};
  const auto fits = [&](Point site, int facing) {
    order.place = site = snapped(building, site, facing), order.facing = facing;
    const Plot plot = Plot::of(building, site, facing);
    // Any nearer, and the builder would first have to step aside.
    return !plot.overlaps({builder.place, {kSiteStep, kSiteStep}}) && terrain.suits(building, site) &&
           isClear(plot, isFactory ? kFactoryGap : kGap) && !orders.isShunned(site, kSamePlace) &&
           !knowledge.isAllysGround(site) &&
           (!isFactory ||
            (isClear(Plot::doorOf(building, site, facing), 0) && hasWayOut(building, site, facing))) &&
           world.canBuild(building, site, facing) && canGetWithin(builder, site, builder.type->buildRange);
  };
  const auto found = firstAround(*ground, kFarthestSite, kSiteStep, 36, world.draw(), [&](Point site) {
    return fits(site, forward) ||
           (isFactory && (fits(site, (forward + 1) % 4) || fits(site, (forward + 3) % 4)));
  });
  return found ? std::optional(order) : std::nullopt;
}

std::optional<Order> Sites::near(const Unit& builder, const std::vector<const UnitType*>& types,
                                 Point place) {
  for (const UnitType* type : types) {
    int& until = crowdedUntil_[{type->id, knowledge.seenAt.indexOf(place)}];
    if (world.frame < until) continue;
    if (const auto order = near(builder, *type, place)) return order;
    until = world.frame + kShunned;
  }
  return std::nullopt;
}

bool Sites::isSafe(Point place) const {
  const float threat = knowledge.threatAt(place, kSafeMargin);
  return threat == 0 || threat < knowledge.supportAt(place, 2 * kSafeMargin) / 2;
}

bool Sites::mayWorkAt(const Unit& builder, Point place) const {
  const float leash = strategy[COMMANDER_LEASH] * world.map.size.distanceTo({});
  return knowledge.depthOf(place) <= strategy[BUILDER_REACH] && !orders.isShunned(place, kSamePlace) &&
         !(builder.type->isCommander() && place.distanceTo(world.start) > leash &&
           budget.count(Role::Builder) > 1) &&
         isSafe(place) && isSafe((builder.place + place) * 0.5f) &&
         canGetWithin(builder, place, builder.type->buildRange);
}

bool Sites::isTaken(Point spot, int builder) const {
  const auto standsThere = [&](const Unit& unit) {
    return !unit.type->moves() && unit.distanceTo(spot) < kSpotRadius;
  };
  const auto isBound = [&](const auto& entry) {
    const Task& task = entry.second;
    return entry.first != builder && task.order.place.distanceTo(spot) < kSpotRadius &&
           (task.isAwaited() || task.order.action == Action::ReclaimUnit);
  };
  return std::any_of(world.own.begin(), world.own.end(), standsThere) ||
         std::any_of(knowledge.enemies.begin(), knowledge.enemies.end(), standsThere) ||
         std::any_of(world.allies.begin(), world.allies.end(), standsThere) ||
         std::any_of(orders.tasks().begin(), orders.tasks().end(), isBound) || knowledge.isAllysMetal(spot);
}

std::optional<Order> Sites::forMine(const Unit& builder, const std::vector<const UnitType*>& mines,
                                    float farthest) const {
  std::multimap<float, const Spot*> byDistance;
  // A field has more places than any team can use, so it is mined only nearby, and while metal is short.
  const float onField = budget.metalShare < kPilingUp || budget.count(Role::Factory) == 0 ? kFarthestSite : 0;
  const bool hasMines = budget.count(Role::Extractor) > 0;
  for (const Spot& spot : world.spots)
    if (const float distance = builder.distanceTo(spot.place);
        !mines.empty() && distance < farthest && (!spot.isOfField || !hasMines || distance < onField))
      byDistance.emplace(distance, &spot);
  std::optional<std::vector<Neighbour>> around;
  for (const auto& [distance, spot] : byDistance) {
    if (isTaken(spot->place, builder.id) || !mayWorkAt(builder, spot->place)) continue;
    if (spot->isOfField && !around) around = neighbours(builder.place, kFarthestSite + kNearby);
    for (const UnitType* mine : mines) {
      const auto isInTheWay = [&](const Neighbour& each) {
        return Plot::of(*mine, spot->place, 0).overlaps(each.plot, kGap);
      };
      if (spot->isOfField && std::any_of(around->begin(), around->end(), isInTheWay)) continue;
      // On a slope, a step aside may be enough.
      if (const auto site = firstAround(spot->place, kBuildGrid, kBuildGrid, 6, 0, [&](Point each) {
            return world.canBuild(*mine, snapped(*mine, each, 0), 0);
          }))
        return Order{builder.id, Action::Build, mine->id, snapped(*mine, *site, 0)};
    }
  }
  return std::nullopt;
}

int Sites::freeSpots() const {
  return std::count_if(world.spots.begin(), world.spots.end(), [&](const Spot& spot) {
    return !spot.isOfField && knowledge.depthOf(spot.place) <= std::min(strategy[BUILDER_REACH], 0.5) &&
           !isTaken(spot.place, -1) && std::any_of(world.own.begin(), world.own.end(), [&](const Unit& unit) {
             return unit.is(Role::Builder) && canGetWithin(unit, spot.place, unit.type->buildRange);
           });
  });
}

}  // namespace cbr::planner
