// Follows each unit's last order, so that none is repeated and none is tried for ever.
#pragma once

#include <set>

#include "planner/knowledge.hpp"

namespace cbr::planner {

struct Task {
  Order order;
  int givenAt = 0;
  bool isAccepted = false, isOver = false;
  int product = -1;  // the unit that it has begun
  Point anchor{};    // where its unit has been since `anchoredAt`
  int anchoredAt = 0;

  bool makes() const { return order.action == Action::Build || order.action == Action::Produce; }
  bool isAwaited() const { return makes() && product < 0 && !isOver; }
};

class Orders {
 public:
  Orders(const World& world, const Knowledge& knowledge) : world_(world), knowledge_(knowledge) {}
  void update();
  // It always returns true, so that a chain of jobs can end with it.
  bool give(const Order& order);
  std::vector<Order> take() { return std::move(given_); }

  const std::map<int, Task>& tasks() const { return tasks_; }
  // None if the unit has finished it.
  const Task* taskOf(int unit) const;
  // The orders to build or produce whose product does not stand yet, by unit.
  const std::map<int, Order>& awaited() const { return awaited_; }
  // Whether a builder or a factory has such a task.
  bool isAnyoneAt(const std::function<bool(int unit, const Task&)>& matches) const;
  // It is not a task, so the unit goes on with the one that it has.
  void holdFire(int unit, bool holds) { given_.push_back({unit, Action::HoldFire, holds}); }
  void forgive() { shunned_.clear(); }
  void shun(Point place) { shunned_.emplace_back(place, world_.frame + kShunned); }
  // Whoever repaired it meanwhile would keep the reclaimer at work for ever.
  bool isBeingReclaimed(const Unit& unit) const {
    return isAnyoneAt([&](int, const Task& task) {
      return task.order.action == Action::ReclaimUnit && task.order.target == unit.id;
    });
  }
  bool isShunned(Point place, float radius) const;
  // A game may refuse a type until something else stands, without telling the engine.
  bool isRefused(const UnitType& type) const;

 private:
  void review(Task& task, const KnownUnit& unit);

  const World& world_;
  const Knowledge& knowledge_;
  std::map<int, Task> tasks_;  // by unit
  std::map<int, Order> awaited_;
  std::set<int> workers_;  // that have a task
  std::vector<Order> given_;
  std::vector<std::pair<Point, int>> shunned_;  // until that frame
  std::map<int, int> failures_, refusedUntil_;  // by type
};

}  // namespace cbr::planner
