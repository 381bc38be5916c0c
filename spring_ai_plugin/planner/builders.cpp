#include "planner/builders.hpp"

namespace cbr::planner {
namespace {

bool isSite(const Unit& unit) { return !unit.isFinished() && !unit.type->moves(); }
bool isDamaged(const Unit& unit) {
  return unit.isFinished() && !unit.type->flies() && unit.health < kWorthRepairing * unit.type->health;
}
float shortWalkOf(const Unit& builder) { return kShortWalk * builder.type->speed; }

}  // namespace

void Builders::plan() {
  if (world.frame >= doorsCheckedAt_ + kRepeat) clearDoors();
  for (const KnownUnit& unit : knowledge.own) {
    if (!unit.isLed || !unit.isFinished()) continue;
    if (unit.is(Role::Builder) && !facesDanger(unit) && !endsStall(unit) && !isBusy(unit)) employ(unit);
    if (unit.is(Role::Assistant) && !isBusy(unit) && !repair(unit, unit.type->buildRange, isDamaged))
      help(unit, unit.type->buildRange);
    if (unit.type->switchesOff && (budget.energyShare < kPilingUp || budget.energyShare > kFull))
      orders.give({unit.id, Action::Switch, budget.energyShare > kFull});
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
  return std::none_of(world.own.begin(), world.own.end(), isInTheWay) &&
         std::none_of(world.allies.begin(), world.allies.end(), isInTheWay);
}

bool Builders::facesDanger(const KnownUnit& builder) {
  const Layer layer = builder.layer;
  const KnownUnit* enemy = nearest(knowledge.enemies, builder.place, kHomeGround, [&](const KnownUnit& each) {
    return each.strength[layer] > 0 && (each.layer != kAir || layer == kAir) &&
           (!each.type->moves() || world.frame - each.seenAt < kGlimpse / 2) &&
           each.distanceTo(builder.place) < each.range(layer) + kDangerMargin;
  });
  if (!enemy) return false;
  const float distance = enemy->distanceTo(builder.place);
  // A commander's death may take ours with it.
  const bool isTarget = knowledge.isInView(*enemy) && !enemy->type->isCommander();
  if (isTarget && distance < builder.type->manualRange && world.energy.stock > builder.type->manualCost &&
      hasClearShot(builder, enemy->place))
    return orderOn(builder, Action::ManualFire, *enemy);
  const float confidence = builder.strength[kSurface] > 0 ? 0.8f : 0.5f;
  if (knowledge.threatAt(builder.place, kDangerMargin, layer) >=
      confidence * knowledge.supportAt(builder.place, kNearby)) {
    const Point away = towards(builder.place, enemy->place, -kFlightStep);
    return move(builder, towards(away, world.start, std::min(kFlightStep / 2, away.distanceTo(world.start))));
  }
  return isTarget && distance < builder.range(enemy->layer) && orderOn(builder, Action::Attack, *enemy);
}

void Builders::clearDoors() {
  doorsCheckedAt_ = world.frame;
  for (const Unit& factory : knowledge.own) {
    if (!factory.is(Role::Factory) || !factory.isFinished()) continue;
    const Plot door = Plot::doorOf(*factory.type, factory.place, factory.facing),
               yard = Plot::of(*factory.type, factory.place, factory.facing);
    for (const Feature& feature : world.featuresNear(factory.place, factory.type->length + kDoorLength)) {
      const Plot plot{feature.place, {feature.radius, feature.radius}};
      if (!feature.blocks || !plot.overlaps(yard, kDoorLength / 2) ||
          !(plot.overlaps(door) || yard.overlaps({feature.place, {}})) || orders.isShunned(feature.place, 1))
        continue;
      const Action action = feature.isReclaimable ? Action::ReclaimFeature : Action::AttackGround;
      const KnownUnit* builder = nearest(knowledge.own, feature.place, kAnywhere, [&](const KnownUnit& unit) {
        return unit.isLed && unit.isFinished() && unit.is(Role::Builder) &&
               (feature.isReclaimable ? unit.type->reclaims : unit.strength[kSurface] > 0);
      });
      if (!builder) continue;
      // Fire at the ground goes on until another order ends it, and may achieve nothing.
      if (const Task* task = orders.taskOf(builder->id);
          task && task->order.action == Action::AttackGround && world.frame > task->givenAt + kStuck)
        orders.shun(feature.place);
      orders.give({builder->id, action, feature.id, feature.place});
      thoughtAt_[builder->id] = world.frame + kRepeat;
      break;
    }
  }
}

// A site can wait, but without energy nothing else gets on.
bool Builders::endsStall(const Unit& builder) {
  const Task* task = orders.taskOf(builder.id);
  return budget.lacksEnergy() && task && task->order.action == Action::Build && task->product >= 0 &&
         budget.underWay(Role::Power) == 0 && withId(knowledge.own, task->product) &&
         withId(knowledge.own, task->product)->progress < kNearlyDone / 2 &&
         construction_.power(builder, builder.place);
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

bool Builders::isAbandoned(const KnownUnit& site) const {
  return isSite(site) && std::none_of(orders.tasks().begin(), orders.tasks().end(), [&](const auto& entry) {
           const Task& task = entry.second;
           return !task.isOver && task.order.action == Action::Build &&
                  task.order.place.distanceTo(site.place) < kSamePlace;
         });
}

bool Builders::repair(const Unit& builder, float farthest,
                      const std::function<bool(const KnownUnit&)>& wanted) {
  const KnownUnit* patient = nearest(knowledge.own, builder.place, farthest, [&](const KnownUnit& unit) {
    return unit.id != builder.id && wanted(unit) && construction_.sites.mayWorkAt(builder, unit.place);
  });
  return patient && orderOn(builder, Action::Repair, *patient);
}

bool Builders::reclaim(const Unit& builder, float farthest) {
  farthest = std::min<float>(farthest, strategy[RECLAIM_REACH] * kReclaimWalk * builder.type->speed);
  if (budget.metalShare > kFull || farthest <= 0 || !builder.type->reclaims) return false;
  std::optional<Order> best;
  float highest = 0;
  for (const Feature& feature : world.featuresNear(builder.place, farthest)) {
    const float gain = feature.metal / (builder.distanceTo(feature.place) + kDangerMargin);
    if (feature.isReclaimable && feature.metal >= kLeastWreck && gain > highest &&
        knowledge.threatAt(feature.place, kDangerMargin) == 0 &&
        construction_.sites.mayWorkAt(builder, feature.place))
      best = {builder.id, Action::ReclaimFeature, feature.id, feature.place}, highest = gain;
  }
  return best && orders.give(*best);
}

// The old mine has just made room.
bool Builders::replaceMine(const Unit& builder) {
  const auto last = orders.tasks().find(builder.id);
  return last != orders.tasks().end() && last->second.order.action == Action::ReclaimUnit &&
         construction_.richestMine(builder, builder.distanceTo(last->second.order.place) + kSpotRadius);
}

const KnownUnit* Builders::busiestFactory(const Unit& builder, float farthest) const {
  const auto isFactory = [&](const Unit& unit) {
    return unit.is(Role::Factory) &&
           canGetWithin(builder, unit.place, builder.type->buildRange + unit.type->length);
  };
  const KnownUnit* busy = nearest(knowledge.own, builder.place, farthest,
                                  [&](const Unit& unit) { return unit.orders > 0 && isFactory(unit); });
  return busy ? busy : nearest(knowledge.own, builder.place, farthest, isFactory);
}

bool Builders::help(const Unit& builder, float farthest) {
  const auto isPressing = [&](const Unit& unit) {
    return isSite(unit) && (unit.is(Role::Factory) || (unit.is(Role::Extractor) && unit.type->level > 1) ||
                            (unit.is(Role::Power) && budget.energyShare < kLowEnergy));
  };
  if (budget.starvesAMine) return orders.give({builder.id, Action::Stop});
  if (!builder.type->assists) return false;
  if (repair(builder, std::min(farthest, kHomeGround), isPressing)) return true;
  const KnownUnit* factory = busiestFactory(builder, farthest);
  // While metal is short, help for the factory only takes it from the mines that would end the shortage.
  const bool starvesMines = world.metal.stock < budget.metalIncome && budget.underWay(Role::Extractor) > 0;
  if (!factory || factory->orders == 0 || starvesMines)
    if (repair(builder, std::min(farthest, kNearby), isSite)) return true;
  if (starvesMines && factory && builder.distanceTo(factory->place) < kNearby)
    return orders.give({builder.id, Action::Stop});
  return factory && orderOn(builder, Action::Guard, *factory);
}

// One that worked from inside would block the factory.
bool Builders::leavesFactory(const Unit& builder) {
  const KnownUnit* factory = nearest(knowledge.own, builder.place, kNearby, [&](const Unit& unit) {
    return unit.is(Role::Factory) &&
           Plot::of(*unit.type, unit.place, unit.facing).overlaps({builder.place, {}}, kSiteStep / 2) &&
           unit.isFinished();
  });
  return factory && !builder.type->flies() &&
         move(builder, Plot::doorOf(*factory->type, factory->place, factory->facing).centre);
}

// The commander has the most build power, and its death ends the match, so it stays by the factory.
bool Builders::workAtHome(const Unit& builder, Point home) {
  const float walk = shortWalkOf(builder);
  const bool isAlone =
      budget.count(Role::Builder) == 1 && budget.underWay(Role::Factory) == 0 && !budget.allowsFighter();
  if (construction_.newKindOfFactory(builder, home) || construction_.buildPower(builder, home)) return true;
  if (builder.distanceTo(home) > kNearby && !isAlone)
    return construction_.mine(builder, walk / 2) || construction_.power(builder, home);
  return construction_.power(builder, builder.place) || construction_.airDefence(builder, kNearby) ||
         construction_.mine(builder, isAlone ? kHomeGround : walk) || construction_.tower(builder, kNearby) ||
         construction_.storageOrConverter(builder) || reclaim(builder, walk) ||
         repair(builder, walk, isDamaged);
}

bool Builders::workAbroad(const Unit& builder, Point home) {
  const bool isAtHome =
      builder.distanceTo(home)<kHomeGround, isAdvanced = preferences.tierOf(*builder.type)> 1;
  return (budget.energyShare < (isAtHome ? kPilingUp : kStalled) &&
          construction_.power(builder, builder.place)) ||
         ((budget.metalShare > kFull || isAtHome) && construction_.buildPower(builder, home)) ||
         construction_.airDefence(builder, kNearby) || construction_.mine(builder, kNearby) ||
         (isAdvanced && construction_.betterMine(builder)) ||
         (isAtHome && construction_.newKindOfFactory(builder, home)) ||
         construction_.tower(builder, kNearby) || reclaim(builder, kNearby) ||
         (budget.count(Role::Extractor) > kUsualOpeningMines + 1 && construction_.radar(builder)) ||
         construction_.mine(builder, kAnywhere) ||
         construction_.power(builder, isAtHome ? builder.place : home) ||
         construction_.newKindOfFactory(builder, home) || construction_.buildPower(builder, home) ||
         construction_.betterMine(builder) || construction_.airDefence(builder, kAnywhere) ||
         construction_.tower(builder, kAnywhere) || construction_.radar(builder) ||
         (isAtHome && construction_.storageOrConverter(builder)) || reclaim(builder, kAnywhere) ||
         repair(builder, kNearby, isDamaged) || construction_.powerToConvert(builder, home);
}

void Builders::employ(const KnownUnit& builder) {
  const auto isLeft = [&](const KnownUnit& unit) { return isAbandoned(unit); };
  if (leavesFactory(builder) || replaceMine(builder) || repair(builder, kNearby, isLeft) ||
      (budget.count(Role::Factory) == 0 && construction_.opening(builder)))
    return;
  const KnownUnit* factory = busiestFactory(builder, kAnywhere);
  const Point home = factory ? factory->place : builder.place;
  if (builder.type->isCommander() && factory ? workAtHome(builder, home) : workAbroad(builder, home)) return;
  if (!repair(builder, kHomeGround, isLeft)) help(builder, kAnywhere);
}

}  // namespace cbr::planner
