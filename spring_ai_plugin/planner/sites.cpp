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
    const bool isFactory = type.role == Role::Factory;
    found.push_back({Plot::of(type, centre, facing), isFactory ? kFactoryGap : kGap, isFactory});
    if (isFactory) found.push_back({Plot::doorOf(type, centre, facing), kGap});
  };
  for (const auto* units : {&world.own, &world.allies})
    for (const Unit& unit : *units) add(*unit.type, unit.place, unit.facing);
  for (const auto& [unit, order] : orders.awaited())
    add(world.types[order.target], order.place, order.facing);
  for (Point vent : world.vents) found.push_back({{vent, {kSpotRadius, kSpotRadius}}, 0});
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

std::optional<Order> Sites::search(const Unit& builder, const UnitType& building, Point place) const {
  const bool isFactory = building.role == Role::Factory;
  const auto ground = terrain.groundFor(building, place, isFactory ? kCoast : kNearby);
  if (!ground) return std::nullopt;
  const std::vector<Neighbour> around = neighbours(*ground, kFarthestSite + kNearby);
  const auto isClear = [&](const Plot& plot, float gap) {
    return std::none_of(around.begin(), around.end(), [&](const Neighbour& each) {
      // Plants would soon fill the room that a factory's helpers need.
      const bool keepsAway = each.isFactory && (building.role == Role::Power || building.conversion > 0);
      return plot.overlaps(each.plot, keepsAway ? kHelpersRoom : each.gap ? std::max(gap, each.gap) : 0);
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
  const float farthest = building.role == Role::Assistant ? building.buildRange : kFarthestSite;
  const auto found =
      firstAround(*ground, std::min(farthest, kFarthestSite), kSiteStep, 36, world.draw(), [&](Point site) {
        return fits(site, forward) ||
               (isFactory && (fits(site, (forward + 1) % 4) || fits(site, (forward + 3) % 4)));
      });
  return found ? std::optional(order) : std::nullopt;
}

std::optional<Order> Sites::near(const Unit& builder, const UnitType& building, Point place) {
  int& until = crowdedUntil_[{building.id, knowledge.seenAt.indexOf(place)}];
  if (world.frame < until) return std::nullopt;
  const auto order = search(builder, building, place);
  if (!order) until = world.frame + kCrowded;
  return order;
}

std::optional<Order> Sites::on(const Unit& builder, const UnitType& building, Point spot,
                               bool isOfField) const {
  if (terrain.harms(building, spot)) return std::nullopt;
  if (isOfField)
    for (const Neighbour& each : neighbours(spot, kNearby))
      if (Plot::of(building, spot, 0).overlaps(each.plot, kGap)) return std::nullopt;
  // On a slope, a step aside may be enough.
  const auto site = firstAround(spot, kBuildGrid, kBuildGrid, 6, 0, [&](Point each) {
    return world.canBuild(building, snapped(building, each, 0), 0);
  });
  if (!site) return std::nullopt;
  return Order{builder.id, Action::Build, building.id, snapped(building, *site, 0)};
}

bool Sites::isSafe(Point place) const {
  return knowledge.threat()[place] == 0 ||
         oddsOf(knowledge.friendsAround(place, kNearby, true),
                knowledge.enemiesAround(place, kSafeMargin, kSurface)) > kSafeOdds;
}

bool Sites::mayWorkAt(const Unit& builder, Point place) const {
  const float leash = strategy[COMMANDER_LEASH] * world.map.size.distanceTo({});
  return knowledge.depthOf(place) <= strategy[BUILDER_REACH] && !orders.isShunned(place, kSamePlace) &&
         !(builder.type->isCommander() && place.distanceTo(world.start) > leash &&
           budget.count(Role::Builder) > 1) &&
         canGetWithin(builder, place, builder.type->buildRange) && isSafe(place);
}

bool Sites::isTaken(Point spot, int builder) const {
  const auto stands = [&](const Unit& unit) { return !unit.type->moves(); };
  const auto standsThere = [&](const Unit& unit) {
    return stands(unit) && unit.distanceTo(spot) < kSpotRadius;
  };
  const auto isBound = [&](int other, const Task& task) {
    return other != builder && task.order.place.distanceTo(spot) < kSpotRadius &&
           (task.isAwaited() || task.order.action == Action::ReclaimUnit);
  };
  return knowledge.own.nearest(spot, kSpotRadius, stands) ||
         knowledge.enemies.nearest(spot, kSpotRadius, stands) ||
         std::any_of(world.allies.begin(), world.allies.end(), standsThere) || orders.isAnyoneAt(isBound) ||
         knowledge.isAllysMetal(spot);
}

int Sites::freeSpots() const {
  return std::count_if(world.spots.begin(), world.spots.end(), [&](const Spot& spot) {
    return !spot.isOfField && knowledge.depthOf(spot.place) <= std::min(strategy[BUILDER_REACH], 0.5) &&
           knowledge.threat()[spot.place] == 0 && !isTaken(spot.place, -1) &&
           knowledge.own.nearest(world.start, kAnywhere, [&](const Unit& unit) {
             return unit.is(Role::Builder) && canGetWithin(unit, spot.place, unit.type->buildRange);
           });
  });
}

}  // namespace cbr::planner
