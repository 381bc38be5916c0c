// What an ally owes its partners: it follows their attacks and marks, shares with them, and tells them its
// plans.
#pragma once

#include "planner/state.hpp"

namespace cbr::planner {

// Why a squad goes where it goes.
enum class Purpose { Defend, Attack, Help, Join, AnswerMark };

class Teamwork : Module {
 public:
  // A partner's largest group of fighters on its way to the enemy.
  struct Attack {
    Point place;
    float cost;
  };
  struct Mark {
    Point place;
    int frame;
  };

  using Module::Module;
  void update();
  std::vector<Gift> gifts();
  void announce(Purpose purpose, Point goal);
  // The line of this plan, if there is one.
  std::string takeChat();

  std::optional<Attack> attack;
  std::optional<Mark> mark;

 private:
  std::optional<Attack> partnersAttack() const;
  std::string regionOf(Point place) const;
  void say(const std::string& topic, const std::string& detail = "");

  std::string chat_;
  std::map<std::string, int> saidAt_;  // by topic
  int spokeAt_ = -kChatPause, sharedAt_ = 0;
  bool goesToMark_ = false;
};

}  // namespace cbr::planner
