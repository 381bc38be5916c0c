// Gathers the army into squads, and sends each to the best goal that it is strong enough for.
#pragma once

#include <set>

#include "planner/skirmish.hpp"

namespace cbr::planner {

class Squads : Module {
 public:
  explicit Squads(State& state) : Module(state), skirmish_(state) {}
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
    bool isRally = true;
  };
  class Choice;

  int squadOf(const KnownUnit& unit, bool isSearching) const;
  void findCore(Squad& squad) const;
  bool isGuardedBy(const Squad& squad, const Unit& unit) const;
  float endangeredBy(const KnownUnit& enemy, const Squad& squad) const;
  void weighEnemies(Choice& choice, const Squad& squad, bool attacks) const;
  void weighUnseenGround(Choice& choice, const Squad& squad, int name) const;
  void giveUpIfStuck(Course& course, const Squad& squad);
  void lead(int name, Squad& squad, bool attacks);

  Skirmish skirmish_;
  std::map<int, Course> courses_;  // by squad
};

}  // namespace cbr::planner
