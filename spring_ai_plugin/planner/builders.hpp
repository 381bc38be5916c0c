// Keeps the builders out of harm, and shares the jobs out among them.
#pragma once

#include "planner/jobs.hpp"

namespace cbr::planner {

class Builders : Module {
 public:
  Builders(State& state, Jobs& jobs) : Module(state), jobs_(jobs) {}
  // It leaves alone those that are `busy` elsewhere.
  void plan(const std::set<int>& busy);

 private:
  bool facesDanger(const KnownUnit& builder);
  bool dodgesUnseenFire(const KnownUnit& builder);
  bool hasClearShot(const Unit& builder, Point target) const;
  bool endsStall(const Unit& builder);
  bool isBusy(const KnownUnit& builder);
  bool leavesFactory(const Unit& builder);
  bool replaceMine(const Unit& builder);
  bool repair(const Unit& builder, const Units& among, float farthest,
              const std::function<bool(const KnownUnit&)>& wanted);
  bool help(const Unit& builder, float farthest);

  Jobs& jobs_;
  std::map<int, int> thoughtAt_, dodgedAt_;  // by builder
};

}  // namespace cbr::planner
