#include "host/steering/command.hpp"

#include "host/callbacks.hpp"
#include "host/steering/allies.hpp"
#include "host/steering/engine_world.hpp"
#include "host/steering/steering.hpp"
#include "host/wrap.hpp"
#include "planner/planner.hpp"
#include "shim/chat.hpp"

namespace cbr {
namespace {

using planner::Action;

constexpr int kMetalInterval = planner::kMinute;

planner::World world;
std::optional<planner::Planner> brain;
std::set<int> led;  // as of the last plan
int metalReadAt = 0;

void carryOut(const planner::Order& order) {
  const Engine& engine = team.engine;
  const float x = order.place.x, z = order.place.z, y = engine->Map_getElevationAt(engine.id, x, z),
              target = order.target;
  const auto give = [&](int command, std::vector<float> fields) {
    deliverOrder(order.unit, command, fields);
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
  }
}

// Tells AAI that a builder has left the job that it gave it.
void release(AAIConstructor& constructor) {
  if (constructor.IsHeadingToBuildsite()) return constructor.ConstructionFailed();
  if (constructor.build_task) constructor.build_task->m_constructor.Invalidate();
  if (constructor.m_assistUnitId.IsValid())
    if (AAIConstructor* helped = team.ai->UnitTable()->GetUnit(constructor.m_assistUnitId).cons)
      helped->RemoveAssitant(constructor.m_myUnitId.id);
  constructor.m_assistUnitId.Invalidate();
  constructor.ConstructionFinished();
}

void handOver() {
  std::set<int> now;
  for (const planner::Unit& unit : world.own) {
    if (unit.isLed) now.insert(unit.id);
    if (unit.isLed == (led.count(unit.id) > 0)) continue;
    if (AAIConstructor* constructor = team.ai->UnitTable()->units[unit.id].cons) release(*constructor);
    // An order to help never ends, so AAI would wait for ever for the unit to be free.
    if (!unit.isLed && unit.type->moves()) deliverOrder(unit.id, CMD_STOP, {});
  }
  led = std::move(now);
}

}  // namespace

bool isPlanned(int unit) {
  if (unit < 0 || (team.strategy.isNeutral(PLANNED_ECONOMY) && team.strategy.isNeutral(SQUAD_SHARE)))
    return false;
  const int type = team.engine->Unit_getDef(team.engine.id, unit);
  return type > 0 && planner::leads(team.strategy, unit, team.type(type));
}

bool isAllPlanned() { return team.strategy[PLANNED_ECONOMY] == 1 && team.strategy[SQUAD_SHARE] == 1; }

void runPlanner(int frame) {
  const bool plans = !team.strategy.isNeutral(PLANNED_ECONOMY) || !team.strategy.isNeutral(SQUAD_SHARE);
  if (frame % planner::kPlanInterval != 11 || !(plans || !led.empty())) return;
  world.strategy = team.strategy, world.frame = frame;
  if (!brain) {
    world.types = *team.catalogue, world.draw = [] { return team.draw(); };
    world.playsAsTeam = team.engine.option("team_play") != "off";
    readFixedWorld(team.engine, world);
  }
  if (!brain || frame > metalReadAt + kMetalInterval)
    world.spots = readSpots(team.engine, world), metalReadAt = frame;
  readUnitsAndResources(team.engine, world);
  readPartners(team.engine, world);
  if (!brain) {
    // A game may move the commander after it has made it, so the first plan takes a fresh look.
    world.start = {team.start.x, team.start.z};
    for (const planner::Unit& unit : world.own)
      if (unit.type->isCommander() && frame < planner::kMinute / 4) world.start = unit.place;
    brain.emplace(world);
  }
  handOver();
  const planner::Plan plan = brain->plan();
  for (const planner::Order& order : plan.orders) carryOut(order);
  for (const planner::Gift& gift : plan.gifts) send(team.engine, gift);
  if (!plan.chat.empty()) sayToAllies(team.engine, plan.chat);
  world.destroyed.clear();
}

// AAI may be walking through its set, whose iterators survive a swap but not an erasure.
HiddenBuilders::HiddenBuilders() {
  auto& constructors = team.ai->UnitTable()->m_constructors;
  all_.swap(constructors);
  std::copy_if(all_.begin(), all_.end(), std::inserter(constructors, constructors.end()),
               [](UnitId unit) { return !isPlanned(unit.id); });
}

HiddenBuilders::~HiddenBuilders() { all_.swap(team.ai->UnitTable()->m_constructors); }

WRAP(_ZN12AAIUnitTable11FindBuilderE9UnitDefIdb, AAIConstructor*, FindBuilder, AAIUnitTable* units,
     UnitDefId building, bool commanderMay) {
  const HiddenBuilders hidden;
  return realFindBuilder(units, building, commanderMay);
}

// AAI asks for another builder whenever it finds none, and it does not find the planner's.
WRAP(_ZN13AAIBuildTable17RequestBuilderForE9UnitDefId, void, RequestBuilderFor, AAIBuildTable* table,
     UnitDefId building) {
  if (!team.chance(team.strategy[PLANNED_ECONOMY])) realRequestBuilderFor(table, building);
}

WRAP(_ZN12AAIUnitTable11EnemyKilledEi, void, EnemyKilled, AAIUnitTable* units, int enemy) {
  if (brain) world.destroyed.push_back(enemy);
  realEnemyKilled(units, enemy);
}

}  // namespace cbr
