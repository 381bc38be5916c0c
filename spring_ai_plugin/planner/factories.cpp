#include "planner/factories.hpp"

#include "planner/ferries.hpp"

namespace cbr::planner {

void Factories::plan() {
  for (const Unit& factory : knowledge.own)
    if (factory.isLed && factory.is(Role::Factory) && factory.isFinished() && isReady(factory))
      if (const UnitType* product = nextProduct(factory))
        orders.give({factory.id, Action::Produce, product->id, factory.place});
}

// The next order comes a little early, or the factory would close its doors between two products.
bool Factories::isReady(const Unit& factory) const {
  const Task* task = orders.taskOf(factory.id);
  if (!task) return factory.orders == 0;
  const KnownUnit* product = knowledge.own.withId(task->product);
  return factory.orders == 1 && product && product->progress > kNearlyDone;
}

const UnitType* Factories::best(const UnitType& factory, const Rating& rating) const {
  const auto options = budget.options(factory, rating);
  return options.empty() ? nullptr : options.front();
}

const UnitType* Factories::builder(const Unit& factory) const {
  const int builders = budget.count(Role::Builder), tier = preferences.tierOf(*factory.type);
  const float asAdvanced = budget.total([&](const UnitType& each, bool) {
    return each.role == Role::Builder &&
           std::count(factory.type->builds.begin(), factory.type->builds.end(), each.id) > 0;
  });
  // The commander is one of the builders.
  const float forIncome = 1.5 + budget.metalIncome / strategy[INCOME_PER_BUILDER];
  const bool isWanted =
      tier > 1 ? asAdvanced < forIncome / kBuildersPerAdvanced
               : ((builders - 1) * kFightersPerBuilder <= budget.fighters() || builders < 2 ||
                  budget.metalShare > kFull || !budget.allowsFighter()) &&
                     (builders < forIncome ||
                      builders < forIncome + std::floor(jobs_.sites.freeSpots() / kSpotsPerBuilder));
  if (!isWanted) return nullptr;
  return best(*factory.type, [&](const UnitType& type) {
    if (type.role != Role::Builder || !budget.allows(type)) return 0.0f;
    return (jobs_.workFor({-1, &type, factory.place}) + 1e-6f) / std::sqrt(type.cost() + 1);
  });
}

const UnitType* Factories::answer(const UnitType& factory) const {
  for (Layer layer : {kAir, kUnderwater}) {
    if (!budget.needsAnswerTo(layer, false)) continue;
    const UnitType* type = best(factory, [&](const UnitType& each) {
      return each.fightsIn(layer) ? worthOf(strategy, each, layer) * budget.affordability(each) : 0;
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
  if (shortfall > kClearlyBetter && (budget.metalShare < kAmple || shortfall > kStranded / 2)) return nullptr;
  const auto weight = [&](const UnitType& type) {
    return type.isCombat() ? std::exp(kSharpness * double(preferences.appealOf(type))) : 0;
  };
  const UnitType* choice = nullptr;
  double total = 0;
  for (const UnitType* type : budget.options(factory, weight))
    if (total += weight(*type); world.draw() * total < weight(*type)) choice = type;
  return choice;
}

const UnitType* Factories::nextProduct(const Unit& maker) {
  const UnitType& factory = *maker.type;
  const bool isFull = !strategy.isNeutral(ARMY_LIMIT) && budget.fighters() >= strategy[ARMY_LIMIT];
  const bool mayArm = budget.allowsFighter();
  if (const UnitType* type = mayArm && !isFull ? answer(factory) : nullptr) return type;
  if (const UnitType* type = builder(maker)) return type;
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
