#include "planner/orders.hpp"

namespace cbr::planner {

void Orders::update() {
  shunned_.erase(std::remove_if(shunned_.begin(), shunned_.end(),
                                [&](auto& each) { return each.second < world_.frame; }),
                 shunned_.end());
  for (auto entry = tasks_.begin(); entry != tasks_.end();) {
    const KnownUnit* unit = knowledge_.own.withId(entry->first);
    const bool isOurs = unit && unit->isLed && unit->firstSeenAt <= entry->second.givenAt;
    if (isOurs && !entry->second.isOver) review(entry->second, *unit);
    if (!isOurs || !entry->second.isAwaited()) awaited_.erase(entry->first);
    if (!isOurs) workers_.erase(entry->first);
    entry = isOurs ? std::next(entry) : tasks_.erase(entry);
  }
}

void Orders::review(Task& task, const KnownUnit& unit) {
  const Order& order = task.order;
  const int now = world_.frame;
  if (task.isAwaited()) {
    const bool isBuilding = order.action == Action::Build;
    const float radius = isBuilding ? kSpotRadius : std::max(unit.type->width, unit.type->length);
    if (const KnownUnit* product = knowledge_.own.nearest(order.place, radius, [&](const KnownUnit& each) {
          return each.type->id == order.target && (isBuilding || each.firstSeenAt > task.givenAt);
        }))
      task.product = product->id, failures_.erase(order.target);
  }
  task.isAccepted |= unit.orders > 0 || task.product >= 0;
  if (unit.distanceTo(task.anchor) > kSamePlace) task.anchor = unit.place, task.anchoredAt = now;
  const bool isOutOfReach = unit.distanceTo(order.place) > unit.type->buildRange + 2 * kSamePlace;
  const bool isStuck =
      unit.is(Role::Builder) && now - task.anchoredAt > kBuilderStuck && (task.isAwaited() || isOutOfReach);
  if (!isStuck && (unit.orders > 0 || (!task.isAccepted && now - task.givenAt < kOrderDelay))) return;

  if (order.action != Action::Stop && unit.is(Role::Builder) &&
      (isStuck || task.isAwaited() || (!task.isAccepted && isOutOfReach)))
    shun(order.place);
  // One refusal of a building may be its site's fault.
  if (task.isAwaited() && (!task.isAccepted || order.action == Action::Produce))
    refusedUntil_[order.target] =
        now + kShunned * (++failures_[order.target] - (order.action == Action::Build));
  task.isOver = true;
}

bool Orders::give(const Order& order) {
  if (const auto last = tasks_.find(order.unit); last != tasks_.end() && order.action != Action::Produce) {
    const Task& task = last->second;
    const bool isSame = task.order.action == order.action && task.order.target == order.target &&
                        ((order.target && !task.makes()) ||
                         task.order.place.distanceTo(order.place) < (task.makes() ? 1 : kSamePlace));
    if (isSame && (!task.isOver || world_.frame - task.givenAt < kRepeat)) return true;
  }
  Task& task = tasks_[order.unit] = {order, world_.frame};
  const KnownUnit& unit = *knowledge_.own.withId(order.unit);
  task.anchor = unit.place, task.anchoredAt = world_.frame;
  if (!unit.type->isOfArmy()) workers_.insert(unit.id);
  awaited_.erase(unit.id);
  if (task.makes()) awaited_[unit.id] = order;
  given_.push_back(order);
  return true;
}

const Task* Orders::taskOf(int unit) const {
  const auto found = tasks_.find(unit);
  return found == tasks_.end() || found->second.isOver ? nullptr : &found->second;
}

bool Orders::isAnyoneAt(const std::function<bool(int, const Task&)>& matches) const {
  return std::any_of(workers_.begin(), workers_.end(), [&](int unit) {
    const Task* task = taskOf(unit);
    return task && matches(unit, *task);
  });
}

bool Orders::isShunned(Point place, float radius) const {
  return std::any_of(shunned_.begin(), shunned_.end(),
                     [&](auto& each) { return each.first.distanceTo(place) < radius; });
}

bool Orders::isRefused(const UnitType& type) const {
  const auto until = refusedUntil_.find(type.id);
  return until != refusedUntil_.end() && world_.frame < until->second;
}

}  // namespace cbr::planner
