// Keeps the factories busy with builders, scouts, answers to what the enemy has, and the army that is asked
// for.
#pragma once

#include "planner/jobs.hpp"

namespace cbr::planner {

class Factories : Module {
 public:
  Factories(State& state, Jobs& jobs) : Module(state), jobs_(jobs) {}
  void plan();

 private:
  using Rating = std::function<double(const UnitType&)>;

  bool isReady(const Unit& factory) const;
  const UnitType* nextProduct(const Unit& factory);
  const UnitType* best(const UnitType& factory, const Rating& rating) const;
  const UnitType* builder(const Unit& factory) const;
  const UnitType* answer(const UnitType& factory) const;
  const UnitType* ferry(const UnitType& factory) const;
  const UnitType* fighter(const UnitType& factory) const;

  Jobs& jobs_;
  int nextScout_ = 0;
};

}  // namespace cbr::planner
