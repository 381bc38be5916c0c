#include "planner/builders.hpp"

namespace cbr::planner {
namespace {

bool isSite(const Unit& unit) { return !unit.isFinished() && !unit.type->moves(); }
bool isDamaged(const Unit& unit) {
  return unit.isFinished() && !unit.type->flies() && unit.health < kWorthRepairing * unit.type->health;
}

}  // namespace

void Builders::plan(const std::set<int>& busy) {
  std::multimap<float, std::pair<const KnownUnit*, std::vector<Job>>>
      free;  // by the payback of their best job
  for (const KnownUnit& unit : knowledge.own) {
    if (!unit.isLed || !unit.isFinished() || busy.count(unit.id)) continue;
    if (unit.is(Role::Assistant) && !isBusy(unit) &&
        !repair(unit, knowledge.own, unit.type->buildRange, isDamaged))
      help(unit, unit.type->buildRange);
    if (unit.type->switchesOff && (budget.energyShare < kPilingUp || budget.energyShare > kFull))
      orders.give({unit.id, Action::Switch, budget.energyShare > kFull});
    if (!unit.is(Role::Builder) || facesDanger(unit) || dodgesUnseenFire(unit) || endsStall(unit) ||
        isBusy(unit) || leavesFactory(unit) || replaceMine(unit) ||
        (budget.count(Role::Factory) == 0 && jobs_.open(unit)))
      continue;
    std::vector<Job> jobs = jobs_.listFor(unit);
    const float payback = jobs.empty() ? kAnywhere : jobs[0].payback;
    free.emplace(payback, std::pair(&unit, std::move(jobs)));
  }
  // A job goes to the builder for whom it pays best, and each new order changes what the others should do.
  bool isStale = false;
  for (const auto& [payback, entry] : free) {
    const auto& [builder, jobs] = entry;
    const bool hasJob = !jobs.empty() && jobs_.give(*builder, isStale ? jobs_.listFor(*builder) : jobs);
    if (!hasJob) help(*builder, kAnywhere);
    isStale |= hasJob;
  }
}

// Such a shot may go on to its full range, through all that is in its way.
bool Builders::hasClearShot(const Unit& builder, Point target) const {
  const Point direction = towards(builder.place, target, 1) - builder.place;
  const auto isInTheWay = [&](const Unit& unit) {
    const float along = std::min((unit.place - builder.place).dot(direction), builder.type->manualRange);
    const float radius = std::hypot(unit.type->width, unit.type->length) / 2;
    return unit.id != builder.id && unit.layer != kAir && along > 0 &&
           unit.distanceTo(builder.place + direction * along) < radius + kShotWidth;
  };
  return !knowledge.own.nearest(builder.place, 2 * builder.type->manualRange, isInTheWay) &&
         std::none_of(world.allies.begin(), world.allies.end(), isInTheWay);
}

bool Builders::facesDanger(const KnownUnit& builder) {
  const Layer layer = builder.layer;
  const KnownUnit* enemy =
      knowledge.enemies.nearest(builder.place, kLongestReach, [&](const KnownUnit& each) {
        return each.threatens(layer) && (!each.type->moves() || world.frame - each.seenAt < kGlimpse / 2) &&
               each.distanceTo(builder.place) <
                   each.dangerRange(layer) + (each.type->moves() ? kDangerMargin : kSamePlace);
      });
  if (!enemy) return false;
  const float distance = enemy->distanceTo(builder.place);
  // A commander's death may take ours with it.
  const Weapon& blast = enemy->type->explosion;
  const bool isDeadly = damageOf(blast, *builder.type, layer) > builder.health / 2 &&
                        blast.blast > builder.range(enemy->layer) - kSamePlace;
  const bool isTarget = knowledge.isInView(*enemy) && !(enemy->type->isCommander() && spares());
  if (isTarget && !enemy->type->isCommander() && distance < builder.type->manualRange &&
      world.energy.stock > builder.type->manualCost && hasClearShot(builder, enemy->place))
    return orderOn(builder, Action::ManualFire, *enemy);
  const float odds = oddsOf(knowledge.friendsAround(builder.place, kNearby, true),
                            knowledge.enemiesAround(builder.place, kNearby, layer));
  // There is no running from a quicker enemy.
  const bool mustStand = builder.strength[enemy->layer] > 0 && enemy->type->speed > builder.type->speed;
  // Nor from an equal, unless the base is to be given up.
  const float wanted = mustStand || enemy->type->isCommander() ? kStandingOdds : kSafeOdds;
  if (odds < wanted || isDeadly) return flee(builder, enemy->place, world.start, kFlightStep);
  return isTarget && builder.strength[enemy->layer] > 0 &&
         distance < builder.range(enemy->layer) + kSamePlace && orderOn(builder, Action::Attack, *enemy);
}

// Nothing that the team can see has hurt it, so a gun may be aimed at its place, or the ground may be
// harmful.
bool Builders::dodgesUnseenFire(const KnownUnit& builder) {
  int& dodgedAt = dodgedAt_.try_emplace(builder.id, -kMinute).first->second;
  if (world.frame < dodgedAt + kDodge) return true;
  if (builder.hurtAt < world.frame || knowledge.threat(builder.layer)[builder.place] > 0 ||
      knowledge.enemies.nearest(builder.place, kNearby,
                                [](const Unit& enemy) { return enemy.layer == kAir; }))
    return false;
  dodgedAt = world.frame;
  orders.shun(builder.place);
  const auto aside = firstAround(builder.place, kFlightStep, kFlightStep, 6, world.draw(), [&](Point place) {
    return place.distanceTo(builder.place) > 0 && terrain.suits(*builder.type, place) &&
           !terrain.harms(*builder.type, place);
  });
  return aside && move(builder, *aside);
}

// A site can wait, but without energy nothing else gets on.
bool Builders::endsStall(const Unit& builder) {
  const Task* task = orders.taskOf(builder.id);
  const KnownUnit* site =
      task && task->order.action == Action::Build ? knowledge.own.withId(task->product) : nullptr;
  if (!site || !budget.lacksEnergy() || budget.underWay(Role::Power) > 0 || site->progress > kNearlyDone / 2)
    return false;
  std::vector<Job> plants;
  for (const Job& job : jobs_.listFor(builder))
    if (job.action == Action::Build && world.types[job.target].role == Role::Power) plants.push_back(job);
  return jobs_.give(builder, plants);
}

// One that only helps or walks is free for better work, but does not look for it all the time.
bool Builders::isBusy(const KnownUnit& builder) {
  const Task* task = orders.taskOf(builder.id);
  const Action action = task ? task->order.action : Action::Move;
  if (action == Action::Build || action == Action::ReclaimFeature || action == Action::ReclaimUnit)
    return true;
  int& thoughtAt = thoughtAt_[builder.id];
  const auto last = orders.tasks().find(builder.id);
  const bool hasJustFinished = !task && (last == orders.tasks().end() || last->second.givenAt >= thoughtAt);
  if (!hasJustFinished && world.frame < thoughtAt + kRethink) return true;
  thoughtAt = world.frame;
  return false;
}

bool Builders::repair(const Unit& builder, const Units& among, float farthest,
                      const std::function<bool(const KnownUnit&)>& wanted) {
  const KnownUnit* patient = among.nearest(builder.place, farthest, [&](const KnownUnit& unit) {
    return unit.id != builder.id && wanted(unit) && !orders.isBeingReclaimed(unit) &&
           jobs_.sites.mayWorkAt(builder, unit.place);
  });
  return patient && orderOn(builder, Action::Repair, *patient);
}

// The old mine has just made room.
bool Builders::replaceMine(const Unit& builder) {
  const auto last = orders.tasks().find(builder.id);
  if (last == orders.tasks().end() || last->second.order.action != Action::ReclaimUnit) return false;
  const Point place = last->second.order.place;
  const bool isSpot = std::any_of(world.spots.begin(), world.spots.end(), [&](const Spot& spot) {
    return spot.place.distanceTo(place) < kSpotRadius;
  });
  std::vector<Job> mines;
  for (const UnitType* type :
       budget.options(*builder.type, [](const UnitType& each) { return each.extraction; }))
    mines.push_back({0, Action::Build, place, type->id, Job::kOnSpot});
  return isSpot && !jobs_.sites.isTaken(place, builder.id) && jobs_.give(builder, mines);
}

bool Builders::help(const Unit& builder, float farthest) {
  const auto isPressing = [&](const Unit& unit) {
    return isSite(unit) && (unit.is(Role::Factory) || (unit.is(Role::Extractor) && unit.type->level > 1) ||
                            (unit.is(Role::Power) && budget.energyShare < kLowEnergy));
  };
  if (budget.starvesAMine) return orders.give({builder.id, Action::Stop});
  if (!builder.type->assists) return false;
  if (repair(builder, knowledge.buildings, std::min(farthest, kHomeGround), isPressing)) return true;
  const auto isFactory = [&](const Unit& unit) {
    return unit.is(Role::Factory) &&
           canGetWithin(builder, unit.place, builder.type->buildRange + unit.type->length);
  };
  const KnownUnit* busy = knowledge.buildings.nearest(
      builder.place, farthest, [&](const Unit& unit) { return unit.orders > 0 && isFactory(unit); });
  const KnownUnit* factory = busy ? busy : knowledge.buildings.nearest(builder.place, farthest, isFactory);
  // While metal is short, help for the factory only takes it from the mines that would end the shortage.
  const bool isShort = world.metal.stock < budget.metalIncome && budget.underWay(Role::Extractor) > 0;
  if ((!busy || isShort) && repair(builder, knowledge.buildings, std::min(farthest, kNearby), isSite))
    return true;
  if (isShort && factory && builder.distanceTo(factory->place) < kNearby)
    return orders.give({builder.id, Action::Stop});
  return factory && orderOn(builder, Action::Guard, *factory);
}

// One that worked from inside would block the factory.
bool Builders::leavesFactory(const Unit& builder) {
  const KnownUnit* factory = knowledge.buildings.nearest(builder.place, kNearby, [&](const Unit& unit) {
    return unit.is(Role::Factory) &&
           Plot::of(*unit.type, unit.place, unit.facing).overlaps({builder.place, {}}, kSiteStep / 2) &&
           unit.isFinished();
  });
  return factory && !builder.type->flies() &&
         move(builder, Plot::doorOf(*factory->type, factory->place, factory->facing).centre);
}

}  // namespace cbr::planner
