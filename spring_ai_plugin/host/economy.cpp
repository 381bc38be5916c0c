// Steers what AAI's builders do: factories, mines, towers, and how far the commander goes.
#include "host/army.hpp"
#include "host/wrap.hpp"

namespace cbr {
namespace {

constexpr int kExtraBuilders = 5;   // at full EXPANSION_PACE
constexpr float kLowEnergy = 0.3f;  // of the storage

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
  AAIUnitTable* units = team.ai->UnitTable();
  const int wanted = std::lround(1 + kExtraBuilders * team.strategy[EXPANSION_PACE]);
  if (units->GetNumberOfFutureUnitsOfCategory(EUnitCategory::MOBILE_CONSTRUCTOR) > 0 ||
      units->GetNumberOfActiveUnitsOfCategory(EUnitCategory::MOBILE_CONSTRUCTOR) >= wanted)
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
  return realFindClosestBuilder(units, building, site, commanderMay && (alone || withinLeash(site)));
}

WRAP(_ZN12AAIUnitTable20FindClosestAssistantERK6float3ib, AAIConstructor*, FindClosestAssistant,
     AAIUnitTable* units, const float3& site, int importance, bool commanderMay) {
  return realFindClosestAssistant(units, site, importance, commanderMay && withinLeash(site));
}

WRAP(_ZNK8AAIBrain37DetermineConstructionUrgencyOfFactoryE9UnitDefIdRK16TargetTypeValues, float,
     FactoryUrgency, const AAIBrain* brain, UnitDefId factory, const TargetTypeValues& power) {
  const std::vector<int>& products = team.type(factory).builds;
  double liking = 0;
  for (int product : products) liking += motionLiking(team.type(product)) / products.size();
  return realFactoryUrgency(brain, factory, power) + 10 * liking;
}

WRAP(_ZN10AAIExecute14CheckFactoriesEv, void, CheckFactories, AAIExecute* execute) {
  if (canAffordFactory()) realCheckFactories(execute);
}

WRAP(_ZN10AAIExecute13CheckDefencesEv, void, CheckDefences, AAIExecute* execute) {
  if (!skipsDefence()) realCheckDefences(execute);
}

WRAP(_ZNK10AAIExecute30BuildStaticDefenceForExtractorE6UnitId9UnitDefId, void, DefendExtractor,
     const AAIExecute* execute, UnitId extractor, UnitDefId type) {
  if (!skipsDefence()) realDefendExtractor(execute, extractor, type);
}

void steerEconomy(int frame) {
  if (team.ai->UnitTable()->activeFactories == 0) return;
  if (frame % 240 == 31 && team.chance(team.strategy[PREFER_DEFENCES])) realCheckDefences(team.ai->Execute());
  if (frame % 90 == 41 && team.chance(team.strategy[EXPANSION_PACE])) {
    requestBuilder();
    const bool energyIsShort = team.ai->Brain()->m_energyAvailable.GetAverageValue() <
                               kLowEnergy * team.ai->GetAICallback()->GetEnergyStorage();
    if (!energyIsShort) team.ai->Execute()->BuildExtractor();
    team.ai->Execute()->CheckConstruction();
  }
}

}  // namespace cbr
