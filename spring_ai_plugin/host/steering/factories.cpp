// Keeps the factories of a planned economy busy with builders, a scout and the units of most worth.
#include "host/steering/army.hpp"
#include "host/steering/budget.hpp"
#include "host/steering/worth.hpp"
#include "host/wrap.hpp"

namespace cbr {
namespace {

constexpr double kSharpness = 6;        // of the softmax over appeal
constexpr float kAntiAirShare = 0.6f;   // of the cost of the enemy's known aircraft
constexpr int kFightersPerBuilder = 2;  // before each builder after the second
constexpr int kScoutInterval = 60 * kSecond;

int nextScout = 0;

bool isPlanned() { return team.chance(team.strategy[PLANNED_ECONOMY]); }

template <class Rating>
const UnitType* bestOf(const UnitType& factory, const char* role, Rating rating) {
  const UnitType* best = nullptr;
  for (int id : factory.builds) {
    const UnitType& type = team.type(id);
    if (type.role == role && isAvailable(type) && (!best || rating(type) > rating(*best))) best = &type;
  }
  return best;
}

bool needsAntiAir() {
  float lack = 0;
  for (const auto& [id, enemy] : field.enemies)
    if (enemy.type->motion == "air" && enemy.strength > 0) lack += kAntiAirShare * costOf(*enemy.type);
  for (const Unit& unit : field.own)
    if (unit.type->role == "anti_air") lack -= costOf(*unit.type);
  return lack > 0;
}

const UnitType* drawFighter(const UnitType& factory) {
  const UnitType* choice = nullptr;
  double total = 0;
  for (int id : factory.builds) {
    const UnitType& type = team.type(id);
    if (!isFighter(type) || !isAvailable(type)) continue;
    const double weight = std::exp(kSharpness * appealOf(type));
    total += weight;
    if (team.draw() * total < weight) choice = &type;
  }
  return choice;
}

const UnitType* nextProduct(const UnitType& factory) {
  const auto cheapness = [](const UnitType& type) { return -costOf(type); };
  const UnitType* choice = nullptr;
  const int builders = field.count("builder") - 1;
  const int fighters = std::count_if(field.own.begin(), field.own.end(),
                                     [](const Unit& unit) { return isFighter(*unit.type); });
  if (budget.needsBuilder() && (builders - 1) * kFightersPerBuilder <= fighters)
    choice = bestOf(factory, "builder", [](const UnitType& type) {
      return bestBuilding(type, "extractor") ? type.buildPower / costOf(type) : 0;
    });
  if (!budget.allowsFighter()) return choice;
  if (!choice && field.frame >= nextScout && field.count("scout") < cfg->MAX_SCOUTS) {
    choice = bestOf(factory, "scout", cheapness);
    nextScout = field.frame + kScoutInterval / cfg->MAX_SCOUTS;
  }
  if (choice || armyIsFull()) return choice;
  if (needsAntiAir()) choice = bestOf(factory, "anti_air", cheapness);
  return choice ? choice : drawFighter(factory);
}

}  // namespace

WRAP(_ZN8AAIBrain10BuildUnitsEv, void, BuildUnits, AAIBrain* brain) {
  if (!isPlanned()) realBuildUnits(brain);
}

WRAP(_ZN10AAIExecute11BuildScoutsEv, void, BuildScouts, AAIExecute* execute) {
  if (!isPlanned()) realBuildScouts(execute);
}

// AAI asks for another builder whenever it finds none, and it does not find the planned ones.
WRAP(_ZN13AAIBuildTable17RequestBuilderForE9UnitDefId, void, RequestBuilderFor, AAIBuildTable* table,
     UnitDefId building) {
  if (!isPlanned()) realRequestBuilderFor(table, building);
}

void steerFactories() {
  for (const Unit& factory : field.own) {
    AAIConstructor* constructor = team.ai->UnitTable()->units[factory.id].cons;
    if (factory.type->role != "factory" || !constructor || !constructor->m_buildqueue.IsValid() ||
        constructor->m_activity.IsConstructing())
      continue;
    if (constructor->m_buildqueue.GetLength() == 0) {
      const UnitType* product = nextProduct(*factory.type);
      if (!product) continue;
      team.ai->Execute()->AddUnitsToBuildqueue(product->id, 1, constructor->m_buildqueue,
                                               BuildQueuePosition::END, true);
      if (product->role == "builder") team.ai->BuildTable()->ConstructorRequested(product->id);
    }
    constructor->Update();
  }
}

}  // namespace cbr
