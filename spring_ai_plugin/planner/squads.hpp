// Gathers the army into squads, and keeps each together on its way.
#pragma once

#include "planner/goals.hpp"

namespace cbr::planner {

class Squads : Module {
 public:
  Squads(State& state, Teamwork& teamwork)
      : Module(state), skirmish_(state), goals_(state, skirmish_, teamwork), teamwork_(teamwork) {}
  // It leaves alone those that are `busy` elsewhere.
  void plan(std::set<int> busy);

 private:
  struct Course {
    Goal goal;
    Point centre, anchor;
    int anchoredAt = 0, chosenAt = -kMinute, ralliedAt = -kMinute, retreatsUntil = 0;
    int visitedMark = -1;  // the frame in which that mark was made
    Point rally;
    bool isRally = true;
  };

  void sendGuards(std::vector<Intrusion>& intrusions, std::set<int>& busy);
  int squadOf(const KnownUnit& unit, bool isSearching);
  void findCore(Squad& squad) const;
  bool isCalledToMark(Course& course, const Squad& squad) const;
  void chooseGoal(int name, const Squad& squad, bool attacks, const std::vector<Intrusion>& intrusions);
  void giveUpIfStuck(Course& course, const Squad& squad);
  void lead(const Course& course, const Squad& squad);

  Skirmish skirmish_;
  Goals goals_;
  Teamwork& teamwork_;
  std::map<int, Course> courses_;                 // by squad
  std::map<std::pair<int, int>, bool> isCutOff_;  // from the enemy, by type and cell
};

}  // namespace cbr::planner
