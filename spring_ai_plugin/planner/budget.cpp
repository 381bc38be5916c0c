#include "planner/budget.hpp"

#include "planner/preferences.hpp"
#include "planner/tuning.hpp"

namespace cbr::planner {

const Type* Budget::bestProduct(const Type& factory) const {
  const Type* best = nullptr;
  for (int id : factory.builds) {
    const Type& product = world.type(id);
    if (isFighter(product) && world.isAvailable(product) &&
        (!best || appealOf(world.strategy, product) > appealOf(world.strategy, *best)))
      best = &product;
  }
  return best;
}

// Of the unit that the team builds, or is about to.
float Budget::energyPerMetal() const {
  std::vector<const Type*> factories = planned("factory");
  for (const Unit& unit : knowledge.own)
    if (factories.empty())
      if (const Type* factory = bestBuilding(*unit.type, "factory")) factories.push_back(factory);
  const Type* product = factories.empty() ? nullptr : bestProduct(*factories.back());
  return product ? product->energy / std::max(product->metal, 1.0f) : 0;
}

// Such a gun shells whatever radar shows, and so would kill a commander that is to be spared.
bool Budget::reachesTheirHalf(const Type& tower) const {
  return tower.weapons.range > world.start.distanceTo(knowledge.enemyHome) / 2;
}

double Budget::rating(const Type& type) const {
  if (type.role == "defence" && world.strategy[COMMANDER_PRIORITY] < 0 && reachesTheirHalf(type)) return 0;
  if (type.role == "factory") {
    const Type* product = bestProduct(type);
    if (!product) return 0;
    // A dear factory has to wait for the income that can feed it.
    const double wait = type.metal / (metal + 2 * kSpendingSeconds * metalIncome + 1);
    return std::exp(appealOf(world.strategy, *product) - wait);
  }
  const double yield = type.role == "power"       ? type.power / type.cost
                       : type.role == "defence"   ? worthOf(world.strategy, type)
                       : type.role == "assistant" ? type.buildPower / type.cost
                                                  : 1 / type.cost;
  return yield / (1 + type.metal / (kAffordableSeconds * metalIncome + 1));
}

void Budget::update() {
  metalIncome += kSmoothing * (world.metal.income - metalIncome);
  energyIncome += kSmoothing * (world.energy.income - energyIncome);
  metal = world.metal.stock;
  energy = world.energy.stock;
  metalShare = metal / std::max(world.metal.storage, 1.0f);
  energyShare = energy / std::max(world.energy.storage, 1.0f);
  armyCost = baseCost = 0;
  for (const Unit& unit : knowledge.own) {
    const Type& type = *unit.type;
    if (type.isStartUnit || type.role == "defence") continue;
    (type.speed > 0 && type.builds.empty() ? armyCost : baseCost) += type.cost;
  }
}

bool Budget::allowsFighter() const {
  return world.strategy.isNeutral(ARMY_BUDGET) || armyCost < world.strategy[ARMY_BUDGET];
}

// Without a factory and its power, a team could not answer when its budgets rise.
bool Budget::allowsBuilding(const std::string& role) const {
  return world.strategy.isNeutral(BASE_BUDGET) || baseCost < world.strategy[BASE_BUDGET] ||
         role == "defence" || (role == "factory" && planned("factory").empty()) ||
         (role == "power" && energyShare < kLowEnergy);
}

bool Budget::needsPower() const {
  float supply = 0, coming = 0;
  for (const Type* plant : planned("power")) coming += plant->power;
  for (const Unit& unit : knowledge.own) {
    if (unit.isFinished) supply += unit.type->power;
    if (unit.isFinished && unit.type->role == "power") coming -= unit.type->power;
  }
  if (energyShare < kLowEnergy && coming < kUrgentGrowth * energyIncome) return true;
  if (energyShare > kFullEnergy && !planned("factory").empty()) return false;
  const float demand = energyPerMetal() * (metalIncome + metal / kSpendingSeconds);
  return std::max(supply, energyIncome) + coming < world.strategy[ENERGY_MARGIN] * demand;
}

bool Budget::needsBuildPower() const {
  const bool isGrowing = std::any_of(knowledge.own.begin(), knowledge.own.end(), [](const Unit& unit) {
    return !unit.isFinished && (unit.type->role == "factory" || unit.type->role == "assistant");
  });
  const int walkedTo = planned("factory").size() + planned("assistant").size() - knowledge.count("factory") -
                       knowledge.count("assistant");
  return metalShare > kMetalPilingUp && energyShare > 2 * kLowEnergy && !isGrowing && walkedTo == 0 &&
         metalIncome > world.metal.usage;
}

bool Budget::needsBuilder() const {
  // The start unit is one of them.
  return allowsBuilding("builder") &&
         knowledge.count("builder") < 1.5 + metalIncome / world.strategy[INCOME_PER_BUILDER];
}

bool Budget::needsTower() const {
  float towers = 0, army = 0;
  for (const Type* tower : planned("defence")) towers += tower->cost;
  for (const Unit& unit : knowledge.own)
    if (isFighter(*unit.type)) army += unit.type->cost;
  return towers < world.strategy[TOWER_SHARE] * (towers + army);
}

std::vector<const Type*> Budget::planned(const char* role) const {
  std::vector<const Type*> found;
  for (const Unit& unit : knowledge.own) {
    if (unit.type->role == role) found.push_back(unit.type);
    if (const Type* next = world.walksToBuild(unit.id); next && next->role == role) found.push_back(next);
  }
  return found;
}

const Type* Budget::bestBuilding(const Type& builder, const std::string& role) const {
  const Type* best = nullptr;
  double highest = 0;
  for (int id : builder.builds) {
    const Type& type = world.type(id);
    if (type.role != role || !world.isAvailable(type) || !type.standsOnLand) continue;
    if (const double rated = rating(type); rated > highest) best = &type, highest = rated;
  }
  return best;
}

}  // namespace cbr::planner
