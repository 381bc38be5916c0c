// Flies ground units over to an enemy that they cannot walk to.
#pragma once

#include <set>

#include "planner/state.hpp"

namespace cbr::planner {

// Only when no factory of the team has a combat unit that gets there by itself.
bool isFerryWanted(const UnitType& type, const Knowledge& knowledge, const Preferences& preferences,
                   const Budget& budget);

class Ferries : Module {
 public:
  using Module::Module;
  // Returns the passengers, which no squad may lead meanwhile.
  std::set<int> plan();

 private:
  std::optional<Point> landingFor(const UnitType& passenger) const;
  const KnownUnit* nextPassenger(const Unit& ferry, const std::set<int>& taken) const;

  std::map<int, int> passengers_;  // by ferry
};

}  // namespace cbr::planner
