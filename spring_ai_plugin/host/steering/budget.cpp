#include "host/steering/budget.hpp"

#include "host/steering/army.hpp"
#include "host/steering/worth.hpp"

namespace cbr {

Budget budget;

namespace {

constexpr float kSmoothing = 0.15f;
constexpr float kSpendingSeconds = 90;    // over which the metal in store is to be spent
constexpr float kAffordableSeconds = 25;  // of income, for a building that is not a factory
constexpr float kLowEnergy = 0.25f, kFullEnergy = 0.9f, kMetalPilingUp = 0.45f;
constexpr float kUrgentGrowth = 0.15f;  // of the energy income, under way at one time
constexpr double kWorthWeight = 1.5, kAircraftDoubt = 0.5;

const UnitType* bestProduct(const UnitType& factory) {
  const UnitType* best = nullptr;
  for (int id : factory.builds) {
    const UnitType& product = team.type(id);
    if (isFighter(product) && isAvailable(product) && (!best || appealOf(product) > appealOf(*best)))
      best = &product;
  }
  return best;
}

// Of the unit that the team builds, or is about to.
float energyPerMetal() {
  std::vector<const UnitType*> factories = planned("factory");
  for (const Unit& unit : field.own)
    if (factories.empty())
      if (const UnitType* factory = bestBuilding(*unit.type, "factory")) factories.push_back(factory);
  const UnitType* product = factories.empty() ? nullptr : bestProduct(*factories.back());
  return product ? product->energy / std::max(product->metal, 1.0f) : 0;
}

// Such a gun shells whatever radar shows, and so would kill a commander that is to be spared.
bool reachesTheirHalf(const UnitType& tower) {
  return weaponsOf(tower).range > team.start.distance2D(field.enemyHome) / 2;
}

double rating(const UnitType& type) {
  if (type.role == "defence" && team.strategy[COMMANDER_PRIORITY] < 0 && reachesTheirHalf(type)) return 0;
  if (type.role == "factory") {
    const UnitType* product = bestProduct(type);
    if (!product) return 0;
    // A dear factory has to wait for the income that can feed it.
    const double wait = type.metal / (budget.metal + 2 * kSpendingSeconds * budget.metalIncome + 1);
    return std::exp(appealOf(*product) - wait);
  }
  const double yield = type.role == "power"       ? powerOf(type) / costOf(type)
                       : type.role == "defence"   ? worthOf(type)
                       : type.role == "assistant" ? type.buildPower / costOf(type)
                                                  : 1 / costOf(type);
  return yield / (1 + type.metal / (kAffordableSeconds * budget.metalIncome + 1));
}

}  // namespace

void Budget::update() {
  IAICallback* view = team.ai->GetAICallback();
  metalIncome += kSmoothing * (view->GetMetalIncome() - metalIncome);
  energyIncome += kSmoothing * (view->GetEnergyIncome() - energyIncome);
  metal = view->GetMetal();
  energy = view->GetEnergy();
  metalShare = metal / std::max(view->GetMetalStorage(), 1.0f);
  energyShare = energy / std::max(view->GetEnergyStorage(), 1.0f);
  armyCost = baseCost = 0;
  for (const Unit& unit : field.own) {
    const UnitType& type = *unit.type;
    if (type.isStartUnit || type.role == "defence") continue;
    (type.speed > 0 && type.builds.empty() ? armyCost : baseCost) += costOf(type);
  }
}

bool Budget::allowsFighter() const {
  return team.strategy.isNeutral(ARMY_BUDGET) || armyCost < team.strategy[ARMY_BUDGET];
}

// Without a factory and its power, a team could not answer when its budgets rise.
bool Budget::allowsBuilding(const std::string& role) const {
  return team.strategy.isNeutral(BASE_BUDGET) || baseCost < team.strategy[BASE_BUDGET] || role == "defence" ||
         (role == "factory" && planned("factory").empty()) || (role == "power" && energyShare < kLowEnergy);
}

bool Budget::needsPower() const {
  float supply = 0, coming = 0;
  for (const UnitType* plant : planned("power")) coming += powerOf(*plant);
  for (const Unit& unit : field.own) {
    if (unit.isFinished) supply += powerOf(*unit.type);
    if (unit.isFinished && unit.type->role == "power") coming -= powerOf(*unit.type);
  }
  if (energyShare < kLowEnergy && coming < kUrgentGrowth * energyIncome) return true;
  if (energyShare > kFullEnergy && !planned("factory").empty()) return false;
  const float demand = energyPerMetal() * (metalIncome + metal / kSpendingSeconds);
  return std::max(supply, energyIncome) + coming < team.strategy[ENERGY_MARGIN] * demand;
}

bool Budget::needsBuildPower() const {
  const bool isGrowing = std::any_of(field.own.begin(), field.own.end(), [](const Unit& unit) {
    return !unit.isFinished && (unit.type->role == "factory" || unit.type->role == "assistant");
  });
  const int walkedTo = planned("factory").size() + planned("assistant").size() - field.count("factory") -
                       field.count("assistant");
  return metalShare > kMetalPilingUp && energyShare > 2 * kLowEnergy && !isGrowing && walkedTo == 0 &&
         metalIncome > team.ai->GetAICallback()->GetMetalUsage();
}

bool Budget::needsBuilder() const {
  // The start unit is one of them.
  return allowsBuilding("builder") &&
         field.count("builder") < 1.5 + metalIncome / team.strategy[INCOME_PER_BUILDER];
}

bool Budget::needsTower() const {
  float towers = 0, army = 0;
  for (const UnitType* tower : planned("defence")) towers += costOf(*tower);
  for (const Unit& unit : field.own)
    if (isFighter(*unit.type)) army += costOf(*unit.type);
  return towers < team.strategy[TOWER_SHARE] * (towers + army);
}

std::vector<const UnitType*> planned(const char* role) {
  std::vector<const UnitType*> found;
  for (const Unit& unit : field.own) {
    if (unit.type->role == role) found.push_back(unit.type);
    const AAIConstructor* builder = team.ai->UnitTable()->units[unit.id].cons;
    if (builder && builder->IsHeadingToBuildsite() && team.type(builder->m_constructedDefId).role == role)
      found.push_back(&team.type(builder->m_constructedDefId));
  }
  return found;
}

const UnitType* bestBuilding(const UnitType& builder, const std::string& role) {
  const UnitType* best = nullptr;
  double highest = 0;
  for (int id : builder.builds) {
    const UnitType& type = team.type(id);
    if (type.role != role || !isAvailable(type) || !AAI::s_buildTree.GetMovementType(id).IsStaticLand() ||
        team.engine->UnitDef_isNeedGeo(team.engine.id, id))
      continue;
    if (const double rated = rating(type); rated > highest) best = &type, highest = rated;
  }
  return best;
}

double appealOf(const UnitType& type) {
  // AAI leads the aircraft, and loses them too easily for their numbers to count in full.
  return liking(type) + kWorthWeight * std::log(worthOf(type) + 1e-3) -
         kAircraftDoubt * (type.motion == "air");
}

bool isAvailable(const UnitType& type) {
  return !type.isDisabled && AAI::s_buildTree.GetUnitCategory(type.id).IsValid() &&
         stockOf(type.id).active + stockOf(type.id).underConstruction <
             team.engine->UnitDef_getMaxThisUnit(team.engine.id, type.id);
}

}  // namespace cbr
