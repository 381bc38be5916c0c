// Gathers the army into squads, and sends each to the best goal that it is strong enough for.
#pragma once

#include <set>

#include "planner/skirmish.hpp"
#include "planner/teamwork.hpp"

namespace cbr::planner {

class Squads : Module {
 public:
  Squads(State& state, Teamwork& teamwork) : Module(state), skirmish_(state), teamwork_(teamwork) {}
  void plan(const std::set<int>& passengers);

 private:
  struct Squad {
    std::vector<const KnownUnit*> units;
    const KnownUnit* leader = nullptr;  // where the squad is thickest
    Point centre;
    std::array<float, kLayerCount> strength{};  // of those around the leader
    int coreSize = 0;
    bool searches = false;
  };
  struct Course {
    Point goal, anchor;
    int anchoredAt = 0, chosenAt = -kMinute;
    int visitedMark = -1;  // the frame in which that mark was made
    bool isRally = true;
  };
  class Choice;

  int squadOf(const KnownUnit& unit, bool isSearching) const;
  void findCore(Squad& squad) const;
  bool holdsBack() const;
  bool isGuardedBy(const Squad& squad, const Unit& unit) const;
  float endangeredBy(const KnownUnit& enemy, const Squad& squad) const;
  void weighEnemies(Choice& choice, const Squad& squad, bool attacks) const;
  void weighUnseenGround(Choice& choice, const Squad& squad, int name) const;
  bool isCalledToMark(Course& course, const Squad& squad) const;
  void chooseGoal(Course& course, int name, const Squad& squad, bool attacks);
  void giveUpIfStuck(Course& course, const Squad& squad);
  void lead(int name, Squad& squad, bool attacks);

  Skirmish skirmish_;
  Teamwork& teamwork_;
  std::map<int, Course> courses_;  // by squad
};

}  // namespace cbr::planner
