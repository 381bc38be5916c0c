// Chooses where a squad goes: to the most valuable nearby goal that it can reach and is strong enough for.
#pragma once

#include "planner/skirmish.hpp"
#include "planner/teamwork.hpp"

namespace cbr::planner {

struct Squad {
  std::vector<const KnownUnit*> units;
  const KnownUnit* leader = nullptr;  // where the squad is thickest
  // These are of the units around the leader.
  Point centre;
  Force force;
  std::array<float, kLayerCount> strength{};
  int coreSize = 0;
  float scatter = 1;  // the cost of all its units, over that of these
  bool searches = false;
};

struct Goal {
  Point place, step{};  // the next place on a safe way there
  Purpose purpose = Purpose::Attack;
};

// An enemy on our ground, and those around it.
struct Intrusion {
  const KnownUnit* enemy;
  float strength, harm;  // the cost of what they could destroy
  bool isAtCommander;
};

class Goals : Module {
 public:
  Goals(State& state, const Skirmish& skirmish, const Teamwork& teamwork)
      : Module(state), skirmish_(skirmish), teamwork_(teamwork) {}

  // The most harmful first.
  std::vector<Intrusion> intrusions() const;

  struct Wishes {
    bool attacks, answersMark;
    Point before;  // the squad's goal so far
    std::vector<Point> leftToOthers;
    const std::vector<Intrusion>& intrusions;
  };
  std::optional<Goal> bestFor(const Squad& squad, const Wishes& wishes) const;
  // Where the army waits.
  Point rallyFor(const Unit& leader) const;
  bool isGuardedBy(const Squad& squad, Point commander) const;

 private:
  struct Candidate {
    Point place;
    float value, reach;
    bool mustBeSafe = true;
    Purpose purpose = Purpose::Attack;
  };

  void addTargets(std::vector<Candidate>& all, const Squad& squad) const;
  void addUnseenGround(std::vector<Candidate>& all, const Squad& squad) const;
  bool isStrongEnough(const Squad& squad, Point place, float caution, int& forecasts) const;

  const Skirmish& skirmish_;
  const Teamwork& teamwork_;
};

}  // namespace cbr::planner
