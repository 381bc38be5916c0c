#include "planner/factories.hpp"

#include "planner/ferries.hpp"

namespace cbr::planner {

void Factories::plan() {
  for (const Unit& factory : knowledge.own)
    if (factory.isLed && factory.is(Role::Factory) && factory.isFinished() && isReady(factory))
      if (const UnitType* product = nextProduct(*factory.type))
        orders.give({factory.id, Action::Produce, product->id, factory.place});
}

// The next order comes a little early, or the factory would close its doors between two products.
bool Factories::isReady(const Unit& factory) const {
  const Task* task = orders.taskOf(factory.id);
  if (!task) return factory.orders == 0;
  const KnownUnit* product = withId(knowledge.own, task->product);
  return factory.orders == 1 && product && product->progress > kNearlyDone;
}

const UnitType* Factories::best(const UnitType& factory, const Rating& rating) const {
  const auto options = budget.options(factory, rating);
  return options.empty() ? nullptr : options.front();
}

const UnitType* Factories::builder(const UnitType& factory) const {
  const UnitType* type = best(factory, [&](const UnitType& each) {
    const bool mines = std::any_of(each.builds.begin(), each.builds.end(),
                                   [&](int id) { return world.types[id].role == Role::Extractor; });
    return each.role == Role::Builder && budget.allows(each)
               ? std::sqrt(each.builds.size() * each.buildPower) / each.cost() * (mines ? 1 : 0.1)
               : 0;
  });
  if (!type) return nullptr;
  const int builders = budget.count(Role::Builder), tier = preferences.tierOf(*type);
  const float asAdvanced = budget.total([&](const UnitType& each, bool) {
    return each.role == Role::Builder && preferences.tierOf(each) >= tier;
  });
  if (tier > 1)
    return asAdvanced < 1 + (budget.metalIncome > type->metal / kAffordableSeconds) ? type : nullptr;
  if ((builders - 2) * kFightersPerBuilder > budget.fighters() && budget.metalShare < kFull) return nullptr;
  // The commander is one of them.
  const float wanted = 1.5 + budget.metalIncome / strategy[INCOME_PER_BUILDER];
  return builders < wanted || builders < wanted + std::floor(sites_.freeSpots() / kSpotsPerBuilder) ? type
                                                                                                    : nullptr;
}

const UnitType* Factories::answer(const UnitType& factory) const {
  for (Layer layer : {kAir, kUnderwater}) {
    if (!budget.needsAnswerTo(layer, false)) continue;
    const UnitType* type = best(factory, [&](const UnitType& each) {
      const bool serves =
          layer == kAir ? each.role == Role::AntiAir || each.role == Role::Fighter : each.isCombat();
      return serves ? worthOf(strategy, each, layer) * budget.affordability(each) : 0;
    });
    if (type) return type;
  }
  return nullptr;
}

const UnitType* Factories::ferry(const UnitType& factory) const {
  return best(factory, [&](const UnitType& type) {
    return budget.count(Role::Transport) * kFightersPerFerry < budget.fighters() &&
                   isFerryWanted(type, knowledge, preferences, budget)
               ? 1 / type.cost()
               : 0;
  });
}

const UnitType* Factories::fighter(const UnitType& factory) const {
  // Once a factory of the wanted kind stands, the others get only the metal that it cannot spend.
  const float shortfall = budget.bestAppeal(true) - budget.appealOf(factory);
  if (shortfall > kClearlyBetter && (budget.metalShare < kFull || shortfall > kStranded / 2)) return nullptr;
  const auto weight = [&](const UnitType& type) {
    return type.isCombat() ? std::exp(kSharpness * double(preferences.appealOf(type))) : 0;
  };
  const UnitType* choice = nullptr;
  double total = 0;
  for (const UnitType* type : budget.options(factory, weight))
    if (total += weight(*type); world.draw() * total < weight(*type)) choice = type;
  return choice;
}

const UnitType* Factories::nextProduct(const UnitType& factory) {
  const bool isFull = !strategy.isNeutral(ARMY_LIMIT) && budget.fighters() >= strategy[ARMY_LIMIT];
  const bool mayArm = budget.allowsFighter();
  if (const UnitType* type = mayArm && !isFull ? answer(factory) : nullptr) return type;
  if (const UnitType* type = builder(factory)) return type;
  if (budget.starvesAMine) return nullptr;
  // Even over the army's budget, since a team that holds back has no other way to see its enemy.
  if (world.frame >= nextScout_ && budget.count(Role::Scout) < strategy[MAX_SCOUTS]) {
    if (const UnitType* scout = best(factory, [&](const UnitType& type) {
          const bool serves =
              type.role == Role::Scout && type.cost() < kMetalReserve * budget.metalIncome + kScoutAllowance;
          return serves && (budget.count(Role::Scout) == 0 || preferences.reachesEnemy(type))
                     ? 1 / type.cost()
                     : 0;
        })) {
      nextScout_ = world.frame + kScoutInterval * (1 + budget.count(Role::Scout)) / strategy[MAX_SCOUTS];
      return scout;
    }
  }
  if (!mayArm) return nullptr;
  if (const UnitType* type = ferry(factory)) return type;
  return isFull || budget.savesForTechnology() ? nullptr : fighter(factory);
}

}  // namespace cbr::planner
