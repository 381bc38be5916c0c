// Steers which combat units AAI orders, and how many.
#include "host/steering/army.hpp"
#include "host/wrap.hpp"

namespace cbr {
namespace {

constexpr double kSharpness = 8;           // of the softmax over likings
constexpr double kOwnChoiceBonus = 0.3;    // for the unit that AAI itself would order
constexpr double kNewFactoryChance = 0.3;  // that a choice may fall on a unit whose factory is still to build
constexpr double kAntiAirDoubt = 0.4;      // unless it is asked for, anti-air is left to AAI's own judgement

double strongestLiking() {
  double strongest = 0;
  for (int parameter = PREFER_BOTS; parameter <= PREFER_TECHNOLOGY; ++parameter)
    strongest = std::max(strongest, std::abs(team.strategy.values[parameter]));
  return strongest;
}

double likingFor(const UnitType& type) {
  const bool ignoresGround = type.role == Role::AntiAir || type.role == Role::Fighter;
  return liking(team.strategy, type) + team.strategy[PREFER_TECHNOLOGY] * (type.level - 1) -
         kAntiAirDoubt * ignoresGround;
}

// Unit types that a factory can build now or, with `newFactory`, that a builder could open up next.
std::vector<UnitDefId> candidates(bool newFactory) {
  std::vector<UnitDefId> found;
  for (auto category :
       {EUnitCategory::GROUND_COMBAT, EUnitCategory::HOVER_COMBAT, EUnitCategory::AIR_COMBAT}) {
    for (UnitDefId unit : typesIn(category)) {
      const auto& factories = AAI::s_buildTree.GetConstructedByList(unit);
      const bool withinReach = std::any_of(factories.begin(), factories.end(), [](UnitDefId factory) {
        return stockOf(factory).constructorsAvailable > 0 ||
               (team.strategy[PREFER_TECHNOLOGY] > 0 && team.ai->UnitTable()->activeFactories > 1);
      });
      if (stockOf(unit).constructorsAvailable > 0 || (newFactory && withinReach)) found.push_back(unit);
    }
  }
  return found;
}

}  // namespace

bool armyIsFull() {
  return !team.strategy.isNeutral(ARMY_LIMIT) && armySize(true) >= team.strategy[ARMY_LIMIT];
}

WRAP(
    _ZNK13AAIBuildTable16SelectCombatUnitEiRK15AAIMovementTypeRK16TargetTypeValuesRK21UnitSelectionCriteriaRKSt6vectorIfSaIfEEib,
    UnitDefId, SelectCombatUnit, const AAIBuildTable* table, int side, const AAIMovementType& motion,
    const TargetTypeValues& power, const UnitSelectionCriteria& criteria,
    const std::vector<float>& utilisation, int randomness, bool buildableOnly) {
  const UnitDefId own =
      realSelectCombatUnit(table, side, motion, power, criteria, utilisation, randomness, buildableOnly);
  if (armyIsFull()) return {};
  if (!team.chance(strongestLiking())) return own;

  UnitDefId choice = own;
  double total = 0;
  for (UnitDefId unit :
       candidates(team.ai->UnitTable()->activeFactories == 0 || team.chance(kNewFactoryChance))) {
    const double weight =
        std::exp(kSharpness * (likingFor(team.type(unit)) + kOwnChoiceBonus * (unit == own)));
    total += weight;
    if (team.draw() * total < weight) choice = unit;
  }
  return choice;
}

// Left alone, AAI orders units every 650 frames, and only one at first.
void steerProduction(int frame) {
  if (frame % 60 != 13 || team.strategy[PLANNED_ECONOMY] == 1 ||
      !team.chance(team.strategy[PRODUCTION_PACE]) || armyIsFull())
    return;
  const auto& factories = typesIn(EUnitCategory::STATIC_CONSTRUCTOR);
  const bool queueIsShort = std::any_of(factories.begin(), factories.end(), [](UnitDefId factory) {
    const Buildqueue queue = team.ai->BuildTable()->GetBuildqueueOfFactory(factory);
    return stockOf(factory).active > 0 && queue.IsValid() && queue.GetLength() < 2;
  });
  if (!queueIsShort) return;
  const int rate = std::exchange(team.ai->Execute()->m_unitProductionRate, 1);
  team.ai->Brain()->BuildUnits();
  team.ai->Execute()->m_unitProductionRate = rate;
  for (UnitId unit : team.ai->UnitTable()->GetConstructors()) {
    AAIConstructor* constructor = team.ai->UnitTable()->GetUnit(unit).cons;
    if (constructor->m_isFactory && !constructor->m_activity.IsConstructing()) constructor->Update();
  }
}

}  // namespace cbr
