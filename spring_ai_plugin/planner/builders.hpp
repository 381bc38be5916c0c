// Gives each builder the most pressing job that it can do.
#pragma once

#include "planner/construction.hpp"

namespace cbr::planner {

class Builders : Module {
 public:
  explicit Builders(State& state) : Module(state), construction_(state) {}
  void plan();

 private:
  bool facesDanger(const KnownUnit& builder);
  bool hasClearShot(const Unit& builder, Point target) const;
  void clearDoors();
  bool endsStall(const Unit& builder);
  bool isBusy(const KnownUnit& builder);
  void employ(const KnownUnit& builder);
  bool leavesFactory(const Unit& builder);
  bool workAtHome(const Unit& builder, Point home);
  bool workAbroad(const Unit& builder, Point home);
  bool replaceMine(const Unit& builder);
  bool reclaim(const Unit& builder, float farthest);
  bool repair(const Unit& builder, float farthest, const std::function<bool(const KnownUnit&)>& wanted);
  bool help(const Unit& builder, float farthest);
  bool isAbandoned(const KnownUnit& site) const;
  const KnownUnit* busiestFactory(const Unit& builder, float farthest) const;

  Construction construction_;
  std::map<int, int> thoughtAt_;  // by builder
  int doorsCheckedAt_ = 0;
};

}  // namespace cbr::planner
