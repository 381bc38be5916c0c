#include "shim/planned_team.hpp"

#include "AISEvents.h"
#include "Sim/Units/CommandAI/Command.h"
#include "planner/planner.hpp"
#include "shim/allies.hpp"
#include "shim/chat.hpp"

namespace cbr {

using planner::Action;

PlannedTeam::PlannedTeam(const Engine& engine, const Catalogue& catalogue, planner::Point start,
                         unsigned seed)
    : engine_(engine),
      reader_(engine, world_),
      random_(seed),
      isInLockstep_(engine.option("orders") == "lockstep") {
  world_.types = catalogue, world_.start = start;
  world_.draw = [this] { return random_() / 4294967296.0; };
  world_.playsAsTeam = engine.option("team_play") != "off";
}

PlannedTeam::~PlannedTeam() = default;

void PlannedTeam::handleEvent(int topic, const void* data) {
  if (topic == EVENT_ENEMY_DESTROYED)
    reader_.noteDeath(static_cast<const SEnemyDestroyedEvent*>(data)->enemy);
  if (topic == EVENT_UNIT_DESTROYED) reader_.noteDeath(static_cast<const SUnitDestroyedEvent*>(data)->unit);
}

void PlannedTeam::update(int frame, const Strategy& strategy, const std::function<void(int)>& changesHands) {
  const bool plans = !strategy.isNeutral(PLANNED_ECONOMY) || !strategy.isNeutral(SQUAD_SHARE);
  if (frame % planner::kPlanInterval != 11 || !(plans || !led_.empty())) return;
  world_.strategy = strategy, world_.frame = frame;
  reader_.read();
  if (!planner_) planner_ = std::make_unique<planner::Planner>(world_);
  for (const planner::Unit& unit : world_.own) {
    if (unit.isLed ? !led_.insert(unit.id).second : !led_.erase(unit.id)) continue;
    changesHands(unit.id);
    // An order to help never ends, so AAI would wait for ever for the unit to be free.
    if (!unit.isLed && unit.type->moves()) carryOut({unit.id, Action::Stop});
  }
  for (int unit : world_.destroyed) led_.erase(unit);
  const planner::Plan plan = planner_->plan();
  for (const planner::Order& order : plan.orders) carryOut(order);
  for (const planner::Gift& gift : plan.gifts) send(engine_, gift);
  if (!plan.chat.empty()) sayToAllies(engine_, plan.chat);
  world_.destroyed.clear();
}

void PlannedTeam::carryOut(const planner::Order& order) const {
  const Engine& engine = engine_;
  const float x = order.place.x, z = order.place.z, y = engine->Map_getElevationAt(engine.id, x, z),
              target = order.target;
  const auto give = [&](int command, const std::vector<float>& fields) {
    engine.order(order.unit, command, fields, isInLockstep_);
  };
  switch (order.action) {
    case Action::Stop:
      return give(CMD_STOP, {});
    case Action::Move:
      return give(CMD_MOVE, {x, y, z});
    case Action::Attack:
      return give(CMD_ATTACK, {target});
    case Action::AttackGround:
      return give(CMD_ATTACK, {x, y, z});
    case Action::ManualFire:
      return give(CMD_MANUALFIRE, {target});
    case Action::Build:
      return give(-order.target, {x, y, z, float(order.facing)});
    case Action::Produce:
      return give(-order.target, {});
    case Action::Repair:
      return give(CMD_REPAIR, {target});
    case Action::Guard:
      return give(CMD_GUARD, {target});
    // The engine tells a feature from a unit by an id above the limit on units.
    case Action::ReclaimFeature:
      return give(CMD_RECLAIM, {target + engine->Unit_getMax(engine.id)});
    case Action::ReclaimUnit:
      return give(CMD_RECLAIM, {target});
    case Action::Load:
      return give(CMD_LOAD_UNITS, {target});
    case Action::Unload:
      return give(CMD_UNLOAD_UNITS, {x, y, z, planner::kLandingRoom});
    case Action::Switch:
      return give(CMD_ONOFF, {target});
    case Action::HoldFire:
      return give(CMD_FIRE_STATE, {float(target ? FIRESTATE_HOLDFIRE : FIRESTATE_FIREATWILL)});
  }
}

}  // namespace cbr
