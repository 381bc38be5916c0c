// What the team has and lacks, and what more of each resource would be worth.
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
    for (const auto& [kind, count] : census_) sum += count * amount(world_.types[kind.first], kind.second);
    for (const auto& [unit, order] : orders_.awaited()) sum += amount(world_.types[order.target], false);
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
  bool opensBetterMines(const UnitType& factory) const;
  bool savesForTechnology() const;
  bool lacksEnergy() const {
    return energyShare < kStalled && energyDemand_ > 2 * energyIncome && metalShare > kLowEnergy;
  }

  // From 1 while metal is short, to nearly 0 while it piles up.
  float metalNeed() const;
  // The metal a second that a mine of this type gives on a usual spot.
  float yieldOf(const UnitType& mine) const { return mineYield_ * mine.extraction; }
  // The metal a second that nobody spends, and that one point of build power spends on the army.
  float surplus() const;
  float spendingRate() const;
  // Build power that the factories could still use.
  float roomForHelp() const;
  // The energy a second that is lacking to spend the metal; below 0, that is left over.
  float energyShortfall() const;
  float energyPerMetal() const;
  // Until the stores and a share of the incomes have paid for it.
  float secondsToPay(const UnitType& type) const;
  bool needsTower() const;
  bool needsAnswerTo(Layer layer, bool byTowers) const;
  bool needsStorage(const UnitType& depot) const;
  float spareEnergy() const;

 private:
  const UnitType* bestProduct(const UnitType& factory) const;
  const UnitType* mainProduct() const;
  bool hasWaitingMine() const;
  float oddsAtHome() const;

  const World& world_;
  const Knowledge& knowledge_;
  const Orders& orders_;
  const Preferences& preferences_;
  std::map<std::pair<int, bool>, int> census_;           // by type, and by whether finished
  mutable std::map<int, const UnitType*> bestProducts_;  // by factory
  float metalDemand_ = 0, energyDemand_ = 0, earned_ = 0;
  float mineYield_ = 0;  // for each 1 of extraction
  int updatedAt_ = -1;
  bool hasStarvedAMine_ = false, isOutmatched_ = false;
};

}  // namespace cbr::planner
