// Clears away what the map does not show: rocks, wrecks, walls and buildings that shut a unit in or out.
#pragma once

#include "planner/sites.hpp"

namespace cbr::planner {

class Obstacles : Module {
 public:
  using Module::Module;
  // Returns the units that are at such work.
  std::set<int> plan();

 private:
  struct Obstacle {
    int id;
    Plot plot;
    bool isFeature, mayBeReclaimed, mayBeShot;
    int foundAt = 0;
  };
  // Where a unit has been since `since`, while it should have been on its way.
  struct Wait {
    Point place;
    int since;
  };

  std::vector<Obstacle> obstaclesNear(Point place, float radius) const;
  void checkDoors();
  void checkProgress();
  std::optional<Obstacle> firstInTheWay(const Unit& unit, Point goal) const;
  void note(Obstacle obstacle);
  void clear(const Obstacle& obstacle, std::set<int>& busy);

  std::vector<Obstacle> found_;
  std::map<int, Wait> waits_;                         // by unit
  std::map<int, int> searchedAt_;                     // by cell of the grid of sight
  std::map<std::pair<bool, int>, int> resistsUntil_;  // by whether it is a feature, and its id
  int doorsCheckedAt_ = 0;
};

}  // namespace cbr::planner
