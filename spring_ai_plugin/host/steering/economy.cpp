// Steers what AAI's builders do: factories, mines, power, towers, and how far the commander goes.
#include "host/steering/army.hpp"
#include "host/steering/sharing.hpp"
#include "host/wrap.hpp"

namespace cbr {
namespace {

constexpr int kExtraBuilders = 5;                        // at full EXPANSION_PACE
constexpr float kLowEnergy = 0.3f, kAmpleEnergy = 0.6f;  // of the storage
constexpr float kPressingUrgency = 8;                    // what AAI gives its first mine
constexpr int kOpeningFrames = 2700;  // so that a start without metal nearby still gets a factory

int finished(EUnitCategory category) {
  return team.ai->UnitTable()->GetNumberOfActiveUnitsOfCategory(category);
}
bool isOrdered(EUnitCategory category) {
  return team.ai->UnitTable()->GetNumberOfFutureUnitsOfCategory(category) > 0;
}

bool energyIsBelow(float share) {
  return team.ai->Brain()->m_energyAvailable.GetAverageValue() <
         share * team.ai->GetAICallback()->GetEnergyStorage();
}

bool isOpening() {
  return !team.strategy.isNeutral(OPENING_MINES) && team.frame() < kOpeningFrames &&
         team.ai->UnitTable()->activeFactories == 0 && !isOrdered(EUnitCategory::STATIC_CONSTRUCTOR);
}

// Left alone, AAI starts its factory after one mine, and runs out of energy while building it.
void continueOpening() {
  const auto isBusy = [] {
    return isOrdered(EUnitCategory::METAL_EXTRACTOR) || isOrdered(EUnitCategory::POWER_PLANT);
  };
  const int mines = finished(EUnitCategory::METAL_EXTRACTOR);
  if (!isBusy() && 2 * finished(EUnitCategory::POWER_PLANT) < mines) team.ai->Execute()->BuildPowerPlant();
  if (!isBusy() && mines < team.strategy[OPENING_MINES]) team.ai->Execute()->BuildExtractor();
  if (!isBusy()) team.ai->Execute()->BuildStaticConstructor();
}

bool withinLeash(const float3& site) {
  return team.strategy.isNeutral(COMMANDER_LEASH) ||
         site.distance2D(team.start) <= team.strategy[COMMANDER_LEASH] * mapDiagonal();
}

bool skipsDefence() { return team.chance(-team.strategy[PREFER_DEFENCES]); }

bool canAffordFactory() {
  return team.ai->Brain()->m_metalIncome.GetAverageValue() >=
             team.strategy[INCOME_PER_FACTORY] * team.ai->UnitTable()->activeFactories ||
         team.strategy.isNeutral(INCOME_PER_FACTORY);
}

void requestBuilder() {
  const int wanted = std::lround(1 + kExtraBuilders * team.strategy[EXPANSION_PACE]);
  if (isOrdered(EUnitCategory::MOBILE_CONSTRUCTOR) || finished(EUnitCategory::MOBILE_CONSTRUCTOR) >= wanted)
    return;
  for (UnitDefId builder : typesIn(EUnitCategory::MOBILE_CONSTRUCTOR)) {
    if (stockOf(builder).constructorsAvailable > 0 && !team.type(builder).builds.empty() &&
        team.ai->BuildTable()->GetTotalNumberOfUnits(builder) < cfg->MAX_BUILDERS_PER_TYPE) {
      team.ai->BuildTable()->RequestMobileConstructor(builder);
      return;
    }
  }
}

}  // namespace

WRAP(_ZN12AAIUnitTable18FindClosestBuilderE9UnitDefIdRK6float3b, AvailableConstructor, FindClosestBuilder,
     AAIUnitTable* units, UnitDefId building, const float3& site, bool commanderMay) {
  // The leash is slack while the commander is the only builder, or the team could never start.
  const bool alone = units->GetNumberOfActiveUnitsOfCategory(EUnitCategory::MOBILE_CONSTRUCTOR) == 0;
  const HiddenBuilders hidden;
  return realFindClosestBuilder(units, building, site, commanderMay && (alone || withinLeash(site)));
}

WRAP(_ZN12AAIUnitTable20FindClosestAssistantERK6float3ib, AAIConstructor*, FindClosestAssistant,
     AAIUnitTable* units, const float3& site, int importance, bool commanderMay) {
  const HiddenBuilders hidden;
  return realFindClosestAssistant(units, site, importance, commanderMay && withinLeash(site));
}

WRAP(_ZNK8AAIBrain37DetermineConstructionUrgencyOfFactoryE9UnitDefIdRK16TargetTypeValues, float,
     FactoryUrgency, const AAIBrain* brain, UnitDefId factory, const TargetTypeValues& power) {
  const std::vector<int>& products = team.type(factory).builds;
  double liking = 0;
  for (int product : products) liking += motionLiking(team.strategy, team.type(product)) / products.size();
  return realFactoryUrgency(brain, factory, power) + 10 * liking;
}

WRAP(_ZN10AAIExecute14CheckFactoriesEv, void, CheckFactories, AAIExecute* execute) {
  if (canAffordFactory() && !isOpening()) realCheckFactories(execute);
}

WRAP(_ZNK8AAIBrain16GetEnergyUrgencyEv, float, EnergyUrgency, const AAIBrain* brain) {
  if (!team.chance(team.strategy[POWER_PACE])) return realEnergyUrgency(brain);
  return energyIsBelow(kLowEnergy)     ? kPressingUrgency
         : energyIsBelow(kAmpleEnergy) ? realEnergyUrgency(brain)
                                       : 0;
}

WRAP(_ZN10AAIExecute13CheckDefencesEv, void, CheckDefences, AAIExecute* execute) {
  if (!skipsDefence()) realCheckDefences(execute);
}

WRAP(_ZNK10AAIExecute30BuildStaticDefenceForExtractorE6UnitId9UnitDefId, void, DefendExtractor,
     const AAIExecute* execute, UnitId extractor, UnitDefId type) {
  if (!skipsDefence()) realDefendExtractor(execute, extractor, type);
}

void steerEconomy(int frame) {
  if (team.strategy[PLANNED_ECONOMY] == 1) return;  // no builder is left to AAI
  if (frame % 15 == 4 && team.ai->m_initialized && isOpening()) continueOpening();
  if (team.ai->UnitTable()->activeFactories == 0) return;
  if (frame % 240 == 31 && team.chance(team.strategy[PREFER_DEFENCES])) realCheckDefences(team.ai->Execute());
  if (frame % 90 == 41 && team.chance(team.strategy[EXPANSION_PACE])) {
    requestBuilder();
    if (!energyIsBelow(kLowEnergy)) team.ai->Execute()->BuildExtractor();
    team.ai->Execute()->CheckConstruction();
  }
}

}  // namespace cbr
