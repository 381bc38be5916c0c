#include "planner/budget.hpp"

namespace cbr::planner {

void Budget::update() {
  const auto smooth = [](float& value, float now) { value += kSmoothing * (now - value); };
  smooth(metalIncome, std::min(world_.metal.income, kWindfall * metalIncome + kLeastMineYield));
  smooth(energyIncome, world_.energy.income);
  smooth(metalDemand_, world_.metal.demand), smooth(energyDemand_, world_.energy.demand);
  metalShare = world_.metal.stock / std::max(world_.metal.storage, 1.0f);
  energyShare = world_.energy.stock / std::max(world_.energy.storage, 1.0f);
  census_.clear(), bestProducts_.clear();
  for (const Unit& unit : knowledge_.own) ++census_[{unit.type->id, unit.isFinished()}];
  // A team that is taken over has earned at least what it owns.
  if (updatedAt_ < 0) {
    earned_ = total([](const UnitType& type, bool) { return !type.isCommander() * type.metal; });
    updatedAt_ = world_.frame, metalIncome = world_.metal.income, energyIncome = world_.energy.income;
  }
  // A game's script may decide what a mine gives, so that is learned from the income.
  float weakest = kAnywhere;
  for (const auto& [kind, count] : census_)
    for (int id : world_.types[kind.first].builds)
      if (world_.types[id].extraction > 0) weakest = std::min(weakest, world_.types[id].extraction);
  const float extraction =
      total([](const UnitType& type, bool isFinished) { return isFinished * type.extraction; });
  mineYield_ = std::max(metalIncome / (extraction + weakest), kLeastMineYield / weakest);
  earned_ += world_.metal.income * (world_.frame - updatedAt_) / kSecond;
  updatedAt_ = world_.frame;
  // A game may halt some builders while metal is short. Once that has shown, no mine has to wait again.
  starvesAMine = metalShare < kLowEnergy && hasWaitingMine();
  hasStarvedAMine_ |= starvesAMine;
  isOutmatched_ = stanceOf(world_.strategy) == Stance::Hold && oddsAtHome() < kStandingOdds;
}

// Of the team's army, if all that the enemy has shown came at once.
float Budget::oddsAtHome() const {
  Force theirs = knowledge_.hiddenArmy(kSurface).force, ours;
  for (const KnownUnit& enemy : knowledge_.enemies)
    if (enemy.type->isCombat() && enemy.layer != kAir) theirs.add(enemy);
  for (const KnownUnit& unit : knowledge_.own)
    if (unit.type->isCombat()) ours.add(unit);
  return oddsOf(ours, theirs);
}

bool Budget::hasWaitingMine() const {
  return orders_.isAnyoneAt([&](int, const Task& task) {
    const KnownUnit* site = knowledge_.own.withId(task.product);
    return site && site->is(Role::Extractor) && site->type->level <= 1 && !site->isFinished() &&
           (hasStarvedAMine_ ||
            (site->progress < kHardlyBegun && world_.frame > site->firstSeenAt + kStarved));
  });
}

int Budget::count(Role role) const {
  return total([&](const UnitType& type, bool) { return type.role == role; });
}

int Budget::underWay(Role role) const {
  return total([&](const UnitType& type, bool isFinished) { return type.role == role && !isFinished; });
}

int Budget::fighters() const {
  return total([](const UnitType& type, bool) { return type.isCombat(); });
}

std::vector<const UnitType*> Budget::options(const UnitType& maker,
                                             const std::function<double(const UnitType&)>& rating) const {
  std::multimap<double, const UnitType*, std::greater<>> rated;
  const int units = knowledge_.own.size() + orders_.awaited().size();
  if (units >= world_.unitLimit) return {};
  for (int id : maker.builds) {
    const UnitType& type = world_.types[id];
    const double value = orders_.isRefused(type) ? 0 : rating(type);
    const bool isScarce = type.limit <= units;
    if (value > 0 &&
        !(isScarce && total([&](const UnitType& each, bool) { return each.id == id; }) >= type.limit))
      rated.emplace(value, &type);
  }
  std::vector<const UnitType*> types;
  for (const auto& [value, type] : rated) types.push_back(type);
  return types;
}

double Budget::affordability(const UnitType& type) const {
  return 1 / (1 + type.metal / (kAffordableSeconds * metalIncome + 1) +
              type.energy / (world_.energy.stock + kAffordableSeconds * energyIncome + 1) / 2);
}

const UnitType* Budget::bestProduct(const UnitType& factory) const {
  const auto [entry, isNew] = bestProducts_.try_emplace(factory.id);
  const UnitType*& best = entry->second;
  for (size_t index = 0; isNew && index < factory.builds.size(); ++index) {
    const UnitType& type = world_.types[factory.builds[index]];
    if (type.isCombat() && !orders_.isRefused(type) &&
        (!best || preferences_.appealOf(type) > preferences_.appealOf(*best)))
      best = &type;
  }
  return best;
}

float Budget::appealOf(const UnitType& factory) const {
  const UnitType* product = factory.role == Role::Factory ? bestProduct(factory) : nullptr;
  return product ? preferences_.appealOf(*product) : -kAnywhere;
}

float Budget::bestAppeal(bool finishedOnly) const {
  float best = -kAnywhere;
  total([&](const UnitType& type, bool isFinished) {
    return best = isFinished || !finishedOnly ? std::max(best, appealOf(type)) : best;
  });
  return best;
}

int Budget::tier() const {
  int highest = 1;
  total([&](const UnitType& type, bool) {
    return highest = type.role == Role::Factory ? std::max(highest, preferences_.tierOf(type)) : highest;
  });
  return highest;
}

// A held game is lost if the army cannot stop the enemy's, whatever the budget says.
bool Budget::allowsFighter() const {
  const auto cost = [](const UnitType& type, bool) { return type.isOfArmy() * type.cost(); };
  return world_.strategy.isNeutral(ARMY_BUDGET) || isOutmatched_ ||
         total(cost) < world_.strategy[ARMY_BUDGET];
}

bool Budget::allows(const UnitType& building) const {
  const Strategy& strategy = world_.strategy;
  // Without a factory and its power, a team could not answer when its budgets rise.
  if (building.isTower() || (building.role == Role::Factory && count(Role::Factory) == 0) ||
      (building.role == Role::Power && energyShare < kLowEnergy))
    return true;
  // A small army needs no more factories, nor more metal than it can spend.
  const float factories =
      total([](const UnitType& type, bool) { return (type.role == Role::Factory) * type.cost(); });
  if (building.role == Role::Factory && factories + building.cost() > strategy[ARMY_BUDGET]) return false;
  if (building.role != Role::Builder && metalShare > kFull && !allowsFighter()) return false;
  const auto cost = [](const UnitType& type, bool) {
    return type.isCommander() || type.isTower() || type.isOfArmy() ? 0 : type.cost();
  };
  return strategy.isNeutral(BASE_BUDGET) || isOutmatched_ || total(cost) < strategy[BASE_BUDGET];
}

bool Budget::mayAdvance(float cost) const {
  const double liking = world_.strategy[PREFER_TECHNOLOGY];
  return liking > -1 && earned_ > cost * std::pow(kEarningsPerAdvance, 1 - liking);
}

bool Budget::opensBetterMines(const UnitType& factory) const {
  const float usual =
      total([](const UnitType& type, bool) { return type.extraction; }) / (count(Role::Extractor) + 1e-3f);
  for (int builder : factory.builds)
    for (int id : world_.types[builder].builds)
      if (usual > 0 && world_.types[id].extraction > kBetterMine * usual) return true;
  return false;
}

// An army would take most of the income, and the new level would come far too late.
bool Budget::savesForTechnology() const {
  const auto isAdvance = [&](const UnitType& type, bool isFinished) {
    return !isFinished && !type.isCombat() &&
           (type.role == Role::Extractor ? type.level : preferences_.tierOf(type)) > 1;
  };
  if (metalShare > kLowEnergy || world_.strategy[PREFER_TECHNOLOGY] < 0.5 || total(isAdvance) == 0)
    return false;
  float lead = 0;
  for (const KnownUnit& unit : knowledge_.own) lead += unit.type->isCombat() * unit.strength[kSurface];
  for (const KnownUnit& enemy : knowledge_.enemies) lead -= enemy.type->isCombat() * enemy.strength[kSurface];
  return lead >= 0;
}

// Of the best factory that the team has, or is about to build.
const UnitType* Budget::mainProduct() const {
  const UnitType* factory = nullptr;
  const auto weigh = [&](const UnitType& type) {
    if (appealOf(type) > (factory ? appealOf(*factory) : -kAnywhere)) factory = &type;
  };
  total([&](const UnitType& type, bool) { return weigh(type), 0; });
  if (!factory)
    for (const auto& [kind, count] : census_)
      for (int id : world_.types[kind.first].builds) weigh(world_.types[id]);
  return factory ? bestProduct(*factory) : nullptr;
}

float Budget::energyPerMetal() const {
  const UnitType* product = mainProduct();
  float ratio = product ? product->energy / std::max(product->metal, 1.0f) : 0;
  total([&](const UnitType& type, bool isFinished) {
    if (!isFinished && type.level > 1 && !type.moves())
      ratio = std::max(ratio, std::min(type.energy / std::max(type.metal, 1.0f), kDearestEnergy));
    return 0;
  });
  return ratio;
}

float Budget::energyShortfall() const {
  const float supply =
      total([](const UnitType& type, bool isFinished) { return isFinished * std::max(type.power, 0.0f); });
  const float coming =
      total([](const UnitType& type, bool isFinished) { return !isFinished * std::max(type.power, 0.0f); });
  const float upkeep =
      total([](const UnitType& type, bool) { return !type.switchesOff * std::max(-type.power, 0.0f); });
  const float margin = world_.strategy[ENERGY_MARGIN];
  const float spending = std::max(metalIncome, kLeastIncome) + world_.metal.stock / kSpendingSeconds;
  const float needed = margin * (upkeep + energyPerMetal() * spending);
  float lacking = needed - std::max(supply, energyIncome);
  // A small store also runs low when the income is ample.
  if (energyShare < kLowEnergy && (metalShare > kLowEnergy || lacking > -needed / 2))
    lacking = std::max(lacking, kUrgentGrowth * energyIncome + 1);
  // Converters take whatever is spare, so with them the demand says nothing.
  if (energyShare > kAmple && count(Role::Factory) > 0 && metalShare < kPilingUp) {
    const bool converts = total([](const UnitType& type, bool) { return type.conversion; }) > 0;
    lacking = std::min(lacking, converts ? 0 : margin * energyDemand_ - energyIncome);
  }
  // While energy overflows, more plants would not help to spend the metal.
  if (energyShare > kFull && count(Role::Factory) > 0 && energyIncome > kAmplePower * energyDemand_)
    lacking = std::min(lacking, 0.0f);
  return lacking - coming;
}

float Budget::metalNeed() const {
  return std::clamp((1 - metalShare) / (1 - kPilingUp), kLeastMetalNeed, 1.0f);
}

float Budget::spendingRate() const {
  const UnitType* product = mainProduct();
  return product ? product->metal / std::max(product->buildTime, 1.0f) : 0;
}

float Budget::surplus() const {
  if (energyShare < kStalled || world_.metal.stock < kSurplusSeconds * metalIncome) return 0;
  const float coming = total(
      [](const UnitType& type, bool isFinished) { return !isFinished * !type.moves() * type.buildPower; });
  // The demand also drops between two products, which more helpers would not mend.
  const float standing = total([](const UnitType& type, bool) { return !type.moves() * type.buildPower; });
  const float demand = std::max(metalDemand_ + coming * spendingRate(),
                                (metalShare < kPilingUp) * standing * spendingRate() / kAmplePower);
  return std::max(metalIncome + world_.metal.stock / kSpendingSeconds - demand, 0.0f);
}

// A product needs some seconds to leave, however quickly it was built.
float Budget::roomForHelp() const {
  return total([&](const UnitType& type, bool) {
    const UnitType* product = type.role == Role::Factory ? bestProduct(type) : nullptr;
    return (product ? product->buildTime / kQuickestProduct : 0) - !type.moves() * type.buildPower;
  });
}

float Budget::secondsToPay(const UnitType& type) const {
  return std::max((type.metal - world_.metal.stock) / (kIncomeShare * metalIncome + 1),
                  (type.energy - world_.energy.stock) / (kIncomeShare * energyIncome + 1));
}

bool Budget::needsTower() const {
  const float towers =
      total([](const UnitType& type, bool) { return (type.role == Role::Defence) * type.cost(); });
  const float army = total([](const UnitType& type, bool) { return type.isCombat() * type.cost(); });
  return towers < world_.strategy[TOWER_SHARE] * (towers + army);
}

// Towers are to make up a third of the answer, and all of it if no factory gives the rest.
bool Budget::needsAnswerTo(Layer layer, bool byTowers) const {
  const float wanted = kAnswerShare * knowledge_.enemyCostIn(layer);
  if (wanted == 0) return false;
  const auto answers = [&](const UnitType& type) { return type.fightsIn(layer); };
  const float units = total([&](const UnitType& type, bool) { return answers(type) * type.cost(); });
  const float towers =
      total([&](const UnitType& type, bool) { return (type.isTower() && type.hits(layer)) * type.cost(); });
  if (!byTowers) return units + std::min(towers, wanted / 3) < wanted;
  return towers < (units > 0 ? wanted / 3 : wanted);
}

bool Budget::needsStorage(const UnitType& depot) const {
  const auto isDepot = [](const UnitType& type) {
    return type.role == Role::Support && type.metalStorage + type.energyStorage > 0;
  };
  if (!isDepot(depot) ||
      total([&](const UnitType& type, bool isFinished) { return isDepot(type) && !isFinished; }) > 0)
    return false;
  return (world_.metal.storage < kMetalReserve * metalIncome &&
          depot.metalStorage > world_.metal.storage / 2) ||
         (world_.energy.storage < kEnergyReserve * energyIncome &&
          depot.energyStorage > world_.energy.storage / 2);
}

float Budget::spareEnergy() const {
  const float coming =
      total([](const UnitType& type, bool isFinished) { return !isFinished * type.conversion; });
  return energyShare > kFull ? std::max(energyIncome - energyDemand_ - coming, 0.0f) : 0;
}

}  // namespace cbr::planner
