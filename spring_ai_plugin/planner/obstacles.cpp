#include "planner/obstacles.hpp"

#include <deque>

namespace cbr::planner {

std::set<int> Obstacles::plan() {
  if (world.frame >= doorsCheckedAt_ + kDoorInterval) checkDoors();
  checkProgress();
  std::set<int> busy;
  for (const Obstacle& obstacle : std::exchange(found_, {})) {
    const auto near = obstaclesNear(obstacle.plot.centre, kSpotRadius);
    const bool stands = std::any_of(near.begin(), near.end(), [&](const Obstacle& each) {
      return each.id == obstacle.id && each.isFeature == obstacle.isFeature;
    });
    if (!stands) {
      // The goals that were given up may be open now, or something else may be in the way behind it.
      orders.forgive(), searchedAt_.clear();
    } else if (world.frame > obstacle.foundAt + kLongestClearing) {
      resistsUntil_[{obstacle.isFeature, obstacle.id}] = world.frame + kLongMemory;
    } else {
      found_.push_back(obstacle), clear(obstacle, busy);
    }
  }
  return busy;
}

std::vector<Obstacles::Obstacle> Obstacles::obstaclesNear(Point place, float radius) const {
  std::vector<Obstacle> near;
  for (const Feature& each : world.featuresNear(place, radius))
    if (each.blocks)
      near.push_back(
          {each.id, {each.place, {each.radius, each.radius}}, true, each.isReclaimable, each.isDestructible});
  const auto add = [&](const Unit& unit, bool mayBeReclaimed, bool mayBeShot) {
    if (!unit.type->moves() && !unit.is(Role::Factory) && unit.distanceTo(place) < radius)
      near.push_back(
          {unit.id, Plot::of(*unit.type, unit.place, unit.facing), false, mayBeReclaimed, mayBeShot});
  };
  for (const Unit& unit : world.scenery) add(unit, true, true);
  for (const Unit& unit : world.allies) add(unit, false, false);
  knowledge.own.forEachWithin(place, radius, [&](const Unit& unit) { add(unit, true, false); });
  for (Obstacle& each : near)
    if (const auto until = resistsUntil_.find({each.isFeature, each.id});
        until != resistsUntil_.end() && until->second > world.frame)
      each.mayBeReclaimed = each.mayBeShot = false;
  return near;
}

void Obstacles::note(Obstacle obstacle) {
  const bool isKnown = std::any_of(found_.begin(), found_.end(), [&](const Obstacle& each) {
    return each.plot.centre.distanceTo(obstacle.plot.centre) < kDoorLength;
  });
  obstacle.foundAt = world.frame;
  if (!isKnown && (obstacle.mayBeReclaimed || obstacle.mayBeShot)) found_.push_back(obstacle);
}

// A factory builds nothing while its yard is blocked, so no unit would ever show that it is stuck.
void Obstacles::checkDoors() {
  doorsCheckedAt_ = world.frame;
  for (const Unit& factory : knowledge.own) {
    if (!factory.is(Role::Factory) || !factory.isFinished() || !factory.isLed) continue;
    const Plot door = Plot::doorOf(*factory.type, factory.place, factory.facing),
               yard = Plot::of(*factory.type, factory.place, factory.facing);
    for (const Obstacle& each : obstaclesNear(factory.place, factory.type->length + kDoorstep))
      if (yard.overlaps({each.plot.centre, {}}) ||
          (each.plot.overlaps(door) && each.plot.overlaps(yard, each.isFeature ? kDoorstep : kDoorstep / 4)))
        note(each);
  }
}

void Obstacles::checkProgress() {
  std::map<int, Wait> waits;
  bool hasSearched = false;
  for (const auto& [id, task] : orders.tasks()) {
    const KnownUnit& unit = *knowledge.own.withId(id);
    const float reach =
        std::max(unit.type->buildRange, task.order.action == Action::Attack ? unit.type->range : 0);
    if (!unit.type->moves() || unit.type->flies()) continue;
    const auto before = waits_.find(id);
    const bool hasStayed = before != waits_.end() && unit.distanceTo(before->second.place) < kPenned;
    const bool hasNoPlace = task.order.action == Action::Stop || task.order.action == Action::Guard;
    if (hasNoPlace || task.product >= 0 || unit.distanceTo(task.order.place) < reach + 2 * kPenned) continue;
    const Wait& wait = waits[id] = hasStayed ? before->second : Wait{unit.place, world.frame};
    const bool hasGivenUp = task.isOver && unit.is(Role::Builder);
    if (hasSearched || (!hasGivenUp && world.frame < wait.since + kLongestWait)) continue;
    int& searchedAt = searchedAt_.try_emplace(knowledge.seenAt.indexOf(unit.place), -kMinute).first->second;
    if (world.frame < searchedAt + kSearchInterval) continue;
    searchedAt = world.frame, hasSearched = true;
    if (const auto obstacle = firstInTheWay(unit, task.order.place)) note(*obstacle);
  }
  waits_ = std::move(waits);
}

// On a fine grid around the unit, it finds the cheapest way out towards the goal. Each obstacle counts as a
// detour.
std::optional<Obstacles::Obstacle> Obstacles::firstInTheWay(const Unit& unit, Point goal) const {
  constexpr int kOpen = -1, kClosed = -2;
  const std::vector<Obstacle> near = obstaclesNear(unit.place, 1.5f * kSearchRadius);
  if (near.empty()) return std::nullopt;
  const Point half{kSearchRadius, kSearchRadius}, corner = unit.place - half;
  Grid<int> ground(half * 2, 16, kOpen);  // or the place in `near` of what stands there
  for (int cell = 0; cell < ground.count(); ++cell)
    if (!terrain.suits(*unit.type, corner + ground.centreOf(cell))) ground.cells[cell] = kClosed;
  const float girth = std::max(unit.type->width, ground.side) / 2;
  for (size_t index = 0; index < near.size(); ++index) {
    const Obstacle& each = near[index];
    const Plot plot{each.plot.centre - corner, each.plot.half};
    ground.forEachAround(plot.centre, std::max(plot.half.x, plot.half.z) + girth, [&](int cell) {
      if (ground.cells[cell] != kClosed && plot.overlaps({ground.centreOf(cell), {}}, girth - 1))
        ground.cells[cell] = each.mayBeReclaimed || each.mayBeShot ? index : kClosed;
    });
  }

  const int origin = ground.indexOf(half);
  std::vector<float> costs(ground.count(), kAnywhere);
  std::vector<int> firstMet(ground.count(), kOpen);
  std::pair<float, int> best{kAnywhere, kOpen};
  costs[origin] = 0;
  for (std::deque<int> open{origin}; !open.empty(); open.pop_front()) {
    const int cell = open.front(), column = cell % ground.columns, row = cell / ground.columns;
    const Point place = corner + ground.centreOf(cell);
    const bool isAtRim = std::min({column, row, ground.columns - 1 - column, ground.rows - 1 - row}) == 0;
    if (isAtRim || place.distanceTo(goal) < kPenned) {
      best = std::min(best, {costs[cell] / 2 + paths.length(*unit.type, goal, place), firstMet[cell]});
      continue;
    }
    for (int next : {cell - 1, cell + 1, cell - ground.columns, cell + ground.columns}) {
      const int there = ground.cells[next];
      const float cost = costs[cell] + ground.side + (there >= 0 ? kClearingDetour : 0);
      if (there == kClosed || cost >= costs[next]) continue;
      costs[next] = cost, firstMet[next] = firstMet[cell] == kOpen ? there : firstMet[cell];
      open.push_back(next);
    }
  }
  return best.second >= 0 ? std::optional(near[best.second]) : std::nullopt;
}

// Whoever is near shoots at it, unless the nearest can reclaim it. Otherwise the nearest that can do either
// comes.
void Obstacles::clear(const Obstacle& obstacle, std::set<int>& busy) {
  const Point place = obstacle.plot.centre;
  const auto reclaims = [&](const Unit& unit) { return obstacle.mayBeReclaimed && unit.type->reclaims; };
  const auto isAble = [&](const KnownUnit& unit) {
    return unit.isLed && unit.isFinished() && unit.type->moves() && !busy.count(unit.id) &&
           knowledge.threat()[unit.place] == 0 &&
           (reclaims(unit) || (obstacle.mayBeShot && unit.type->hits(kSurface)));
  };
  for (int hands = 0; hands < kClearingHands; ++hands) {
    const KnownUnit* unit = knowledge.own.nearest(place, hands ? kNearby : kAnywhere, isAble);
    if (!unit) return;
    busy.insert(unit->id);
    if (reclaims(*unit))
      return void(orders.give(
          {unit->id, obstacle.isFeature ? Action::ReclaimFeature : Action::ReclaimUnit, obstacle.id, place}));
    orders.give({unit->id, obstacle.isFeature ? Action::AttackGround : Action::Attack, obstacle.id, place});
  }
}

}  // namespace cbr::planner
