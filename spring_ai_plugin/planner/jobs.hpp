// Every job that a builder could take, each with the time in which it pays for itself.
#pragma once

#include "planner/sites.hpp"

namespace cbr::planner {

struct Job {
  float payback;  // seconds from now, with the walk and the work
  Action action;
  Point place;
  int target;  // a type to build, a unit or a feature
  enum { kNear, kOnSpot, kOnField } siting = kNear;
};

class Jobs : Module {
 public:
  explicit Jobs(State& state) : Module(state), sites(state) {}

  // Those that pay soon enough, the best first.
  std::vector<Job> listFor(const Unit& builder);
  // Gives the first of them that has room and a safe way.
  bool give(const Unit& builder, const std::vector<Job>& jobs);
  // The fixed order in which a team without a factory begins.
  bool open(const Unit& builder);
  // How much work is waiting that such a builder could do, and that the present ones are too few for.
  float workFor(const Unit& builder);

  Sites sites;

 private:
  class List;
  // Something of ours that raiders would go for.
  struct Exposure {
    Point place;
    float risk;                   // the metal a second that is likely to be lost there
    std::array<float, 2> covers;  // the strength of its towers, against the surface and the air
  };

  void addMines(List& list, float farthest) const;
  void addBetterMines(List& list) const;
  void addPower(List& list, float leastShortfall) const;
  void addFactories(List& list);
  void addTowers(List& list);
  void addSupport(List& list) const;
  void addWork(List& list) const;
  void addHelp(List& list) const;
  float commandersLeash(const Unit& commander) const;
  float gainOfFactory(const UnitType& type) const;
  const std::vector<Exposure>& exposures();

  std::vector<Exposure> exposures_;
  int exposuresAt_ = -kMinute;
};

}  // namespace cbr::planner
