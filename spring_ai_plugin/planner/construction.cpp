#include "planner/construction.hpp"

#include "planner/ferries.hpp"

namespace cbr::planner {

bool Construction::build(const Unit& builder, Point place,
                         const std::function<double(const UnitType&)>& rating) {
  const auto types = budget.options(*builder.type, [&](const UnitType& type) {
    const double value = type.moves() ? 0 : rating(type);
    const bool mayGoFirst =
        !budget.starvesAMine || (type.role == Role::Power && budget.energyShare < kLowEnergy);
    return value > 0 && mayGoFirst && budget.allows(type) ? value : 0;
  });
  const auto order = sites.near(builder, types, place);
  return order && orders.give(*order);
}

double Construction::factoryRating(const UnitType& type) const {
  if (type.role != Role::Factory ||
      (preferences.tierOf(type) > budget.tier() && !budget.mayAdvance(type.cost())))
    return 0;
  const bool makesBuilders = std::any_of(type.builds.begin(), type.builds.end(),
                                         [&](int id) { return world.types[id].role == Role::Builder; });
  // A dear factory has to wait for the income that can feed it, which matters less than a liking.
  const double wait = type.metal / (world.metal.stock + 2 * kSpendingSeconds * budget.metalIncome + 1);
  return std::exp(budget.appealOf(type) - kRoleWorth * wait - kClearlyBetter * !makesBuilders);
}

std::vector<const UnitType*> Construction::minesOf(const Unit& builder) const {
  return budget.options(*builder.type, [&](const UnitType& type) {
    const bool serves = type.role == Role::Extractor && budget.allows(type);
    return serves ? (type.extraction + 1e-6) / type.cost() * budget.affordability(type) : 0;
  });
}

bool Construction::opening(const Unit& builder) {
  const int wanted = strategy.isNeutral(OPENING_MINES) ? kUsualOpeningMines : strategy[OPENING_MINES];
  const auto mines = minesOf(builder);
  const bool hasEnergy =
      mines.empty() ||
      world.energy.stock >= kMineDeposit * std::min(mines[0]->energy, world.energy.storage / 2);
  const float walk =
      kShortWalk * builder.type->speed * std::max(1, wanted - kUsualOpeningMines + 1) + kDangerMargin;
  if (const int have = budget.count(Role::Extractor); have < wanted && hasEnergy) {
    // The factory will stand by the last mine, so the extra ones must not lead towards the enemy.
    const auto order = sites.forMine(builder, mines, walk);
    if (order && (have < kUsualOpeningMines || knowledge.depthOf(order->place) <= kRallyDepth) &&
        orders.give(*order))
      return true;
  }
  const int plants = budget.count(Role::Power);
  return ((plants < kOpeningPlants || (!hasEnergy && plants < 2 * kOpeningPlants)) &&
          power(builder, builder.place)) ||
         build(builder, builder.place, [&](const UnitType& type) { return factoryRating(type); });
}

bool Construction::mine(const Unit& builder, float farthest) {
  const auto order = sites.forMine(builder, minesOf(builder), farthest);
  return order && orders.give(*order);
}

bool Construction::richestMine(const Unit& builder, float farthest) {
  auto mines = minesOf(builder);
  std::stable_sort(mines.begin(), mines.end(), [](auto a, auto b) { return a->extraction > b->extraction; });
  const auto order = sites.forMine(builder, mines, farthest);
  return order && orders.give(*order);
}

bool Construction::betterMine(const Unit& builder) {
  if (!builder.type->reclaims || budget.energyShare < kStalled || budget.metalShare > kFull) return false;
  const auto mines = minesOf(builder);
  const KnownUnit* old = nearest(knowledge.own, builder.place, kAnywhere, [&](const KnownUnit& unit) {
    const auto replaces = [&](const UnitType* type) {
      return type->extraction > kBetterMine * unit.type->extraction && terrain.suits(*type, unit.place) &&
             (preferences.tierOf(*builder.type) > 1 || budget.mayAdvance(kEarningsPerAdvance * type->cost()));
    };
    const auto isAtIt = [&](const auto& entry) {
      return entry.second.order.action == Action::ReclaimUnit && entry.second.order.target == unit.id &&
             !entry.second.isOver;
    };
    // A field has room for new mines, and a mine that is on no spot would not be built again.
    const auto isUnder = [&](const Spot& spot) {
      return !spot.isOfField && unit.distanceTo(spot.place) < kSpotRadius;
    };
    return unit.is(Role::Extractor) && unit.isFinished() &&
           std::any_of(world.spots.begin(), world.spots.end(), isUnder) &&
           std::any_of(mines.begin(), mines.end(), replaces) &&
           std::none_of(orders.tasks().begin(), orders.tasks().end(), isAtIt) &&
           sites.mayWorkAt(builder, unit.place);
  });
  return old && orderOn(builder, Action::ReclaimUnit, *old);
}

bool Construction::power(const Unit& builder, Point place) {
  return budget.needsPower() && plant(builder, place);
}

bool Construction::powerToConvert(const Unit& builder, Point place) {
  return budget.energyShare < kFull && budget.metalShare < kLowEnergy && budget.underWay(Role::Power) == 0 &&
         !budget.options(*builder.type, [](const UnitType& type) { return type.conversion; }).empty() &&
         plant(builder, place);
}

bool Construction::plant(const Unit& builder, Point place) {
  return build(builder, place, [&](const UnitType& type) {
    // A builder's time has a price too, which is what speaks against many tiny plants.
    const double cost = type.cost() + budget.metalIncome;
    return type.role == Role::Power ? type.power / cost * budget.affordability(type) : 0;
  });
}

bool Construction::newKindOfFactory(const Unit& builder, Point home) {
  if (budget.underWay(Role::Factory) > 0) return false;
  const float present = budget.bestAppeal(false);
  const int tier = budget.tier();
  const auto givesFerries = [&](const UnitType& type) {
    return std::any_of(type.builds.begin(), type.builds.end(), [&](int id) {
      return isFerryWanted(world.types[id], knowledge, preferences, budget);
    });
  };
  const bool hasFerries = budget.total([&](const UnitType& type, bool) { return givesFerries(type); }) > 0;
  return build(builder, home, [&](const UnitType& type) {
    if (type.role != Role::Factory) return 0.0;
    if (!hasFerries && givesFerries(type) && budget.appealOf(type) < present + kClearlyBetter)
      return std::exp(present + 1.0);
    const float gain = budget.appealOf(type) - present;
    return gain > kClearlyBetter || (preferences.tierOf(type) > tier && gain > -2 * kClearlyBetter)
               ? factoryRating(type)
               : 0;
  });
}

bool Construction::buildPower(const Unit& builder, Point home) {
  if (!budget.needsBuildPower()) return false;
  const auto helps = [&](const UnitType& type) {
    return type.role == Role::Assistant ? type.buildPower / type.cost() * budget.affordability(type) : 0;
  };
  const float present = budget.bestAppeal(false);
  const auto produces = [&](const UnitType& type) {
    const bool isPaidFor =
        world.metal.stock > std::min(type.metal / 2, kMetalReserve * budget.metalIncome + type.metal / 4);
    return isPaidFor && budget.appealOf(type) > present - 2 * kClearlyBetter ? factoryRating(type) : 0;
  };
  return (budget.count(Role::Assistant) < kAssistantsPerFactory * budget.count(Role::Factory) &&
          build(builder, home, helps)) ||
         (budget.underWay(Role::Factory) == 0 && budget.allowsFighter() && build(builder, home, produces));
}

// Of the factories and mines within the builder's walk. Factories and forward mines come first.
std::optional<Point> Construction::leastDefended(const Unit& builder, float farthest, Role tower) const {
  std::optional<Point> best;
  float highest = 0;
  for (const Unit& unit : knowledge.own) {
    if (!(unit.is(Role::Factory) || unit.is(Role::Extractor)) || unit.distanceTo(builder.place) > farthest)
      continue;
    float cover = 1;
    for (const Unit& other : knowledge.own)
      cover += 2 * (other.is(tower) && other.distanceTo(unit.place) < kNearby);
    const float need = (unit.is(Role::Factory) ? 1 : knowledge.depthOf(unit.place) + kRallyDepth) / cover /
                       (unit.distanceTo(builder.place) + kDetour);
    if (need > highest && sites.mayWorkAt(builder, unit.place)) highest = need, best = unit.place;
  }
  return best;
}

bool Construction::tower(const Unit& builder, float farthest) {
  const auto place = budget.needsTower() ? leastDefended(builder, farthest, Role::Defence) : std::nullopt;
  return place &&
         build(builder, towards(*place, knowledge.enemyHome, kDangerMargin / 2), [&](const UnitType& type) {
           // Such a gun shells whatever radar shows, and so would kill a commander that is to be spared.
           const bool reachesTheirHalf =
               type.against[kSurface].range > world.start.distanceTo(knowledge.enemyHome) / 2;
           if (type.role != Role::Defence || (reachesTheirHalf && strategy[COMMANDER_PRIORITY] < 0))
             return 0.0;
           return worthOf(strategy, type, kSurface) * budget.affordability(type);
         });
}

bool Construction::airDefence(const Unit& builder, float farthest) {
  const auto place =
      budget.needsAnswerTo(kAir, true) ? leastDefended(builder, farthest, Role::AirDefence) : std::nullopt;
  return place && build(builder, *place, [&](const UnitType& type) {
           return type.role == Role::AirDefence ? worthOf(strategy, type, kAir) * budget.affordability(type)
                                                : 0;
         });
}

bool Construction::radar(const Unit& builder) {
  const auto covers = [&](const Unit& unit) {
    return unit.is(Role::Radar) && unit.distanceTo(builder.place) < kSureSight * unit.type->radar;
  };
  if (budget.underWay(Role::Radar) > 0 || std::any_of(world.own.begin(), world.own.end(), covers))
    return false;
  return build(builder, builder.place, [&](const UnitType& type) {
    return type.role == Role::Radar && type.cost() < kMetalReserve * budget.metalIncome
               ? type.radar / type.cost()
               : 0;
  });
}

bool Construction::storageOrConverter(const Unit& builder) {
  return build(builder, builder.place, [&](const UnitType& type) {
    return budget.hasEnergyFor(type) || budget.needsStorage(type) ? budget.affordability(type) : 0;
  });
}

}  // namespace cbr::planner
