// Fills the planner's world from the engine, with only what the team may know.
#pragma once

#include "shim/allies.hpp"

namespace cbr {

// A script may move the metal at any time.
std::vector<planner::Spot> readSpots(const Engine& engine, const Catalogue& types);

class WorldReader {
 public:
  WorldReader(const Engine& engine, planner::World& world)
      : engine_(engine), world_(world), allies_(engine) {}
  void read();
  void noteDeath(int unit) { dying_.insert(unit), world_.destroyed.push_back(unit); }

 private:
  void readMap();
  void readUnits();

  const Engine& engine_;
  planner::World& world_;
  Allies allies_;
  std::set<int> dying_;    // the engine lists a unit until its death has been played out
  std::set<int> scenery_;  // a dot on the radar does not tell its team
  int metalReadAt_ = -1;
};

}  // namespace cbr
