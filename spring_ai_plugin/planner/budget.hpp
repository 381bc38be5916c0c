// What the team's incomes, stores and enemies call for.
#pragma once

#include "planner/orders.hpp"
#include "planner/preferences.hpp"

namespace cbr::planner {

class Budget {
 public:
  Budget(const World& world, const Knowledge& knowledge, const Orders& orders, const Preferences& preferences)
      : world_(world), knowledge_(knowledge), orders_(orders), preferences_(preferences) {}
  void update();

  float metalIncome = 0, energyIncome = 0;  // smoothed
  float metalShare = 0, energyShare = 0;    // of the storage
  bool starvesAMine = false;                // then all other work waits

  // Sums `amount` over the team's units and those that are ordered. It is told whether each is finished.
  template <class Amount>
  float total(Amount amount) const {
    float sum = 0;
    for (const Unit& unit : knowledge_.own) sum += amount(*unit.type, unit.isFinished());
    for (const auto& [unit, task] : orders_.tasks())
      if (task.isAwaited()) sum += amount(world_.types[task.order.target], false);
    return sum;
  }
  int count(Role role) const;
  int underWay(Role role) const;
  int fighters() const;

  // What a builder or a factory may build now, the best first. One that is rated 0 or less is left out.
  std::vector<const UnitType*> options(const UnitType& maker,
                                       const std::function<double(const UnitType&)>& rating) const;
  // From 1 for what the income pays at once, down to 0.
  double affordability(const UnitType& type) const;
  // The appeal of a factory's best combat unit, and the highest of that among the team's factories.
  float appealOf(const UnitType& factory) const;
  float bestAppeal(bool finishedOnly) const;
  int tier() const;

  bool allowsFighter() const;
  bool allows(const UnitType& building) const;
  // Whether the team has earned enough to spend so much on technology.
  bool mayAdvance(float cost) const;
  bool savesForTechnology() const;
  bool lacksEnergy() const {
    return energyShare < kStalled && energyDemand_ > 2 * energyIncome && metalShare > kLowEnergy;
  }
  bool needsPower() const;
  bool needsBuildPower() const;
  bool needsTower() const;
  bool needsAnswerTo(Layer layer, bool byTowers) const;
  bool needsStorage(const UnitType& depot) const;
  bool hasEnergyFor(const UnitType& converter) const;

 private:
  const UnitType* bestProduct(const UnitType& factory) const;
  float energyPerMetal() const;
  bool hasWaitingMine() const;

  const World& world_;
  const Knowledge& knowledge_;
  const Orders& orders_;
  const Preferences& preferences_;
  float metalDemand_ = 0, energyDemand_ = 0, earned_ = 0;
  int updatedAt_ = 0;
  bool hasStarvedAMine_ = false;
};

}  // namespace cbr::planner
