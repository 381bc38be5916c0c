#include "host/steering/control.hpp"

#include "host/steering/steering.hpp"
#include "host/wrap.hpp"

namespace cbr {
namespace {

constexpr double kGoldenRatio = 0.6180339887498949;  // its multiples spread evenly
constexpr float kSamePlace = 60;                     // elmos
constexpr float kEdge = 40;

int ownOrders = 0;

const UnitType& typeOf(int unit) { return team.type(std::max(0, team.ai->UnitTable()->units[unit].def_id)); }

// Empty unless the unit's present order is that command.
std::vector<float> presentOrder(int unit, int command) {
  const Engine& engine = team.engine;
  if (!hasOrders(unit) || engine->Unit_CurrentCommand_getId(engine.id, unit, 0) != command) return {};
  std::vector<float> fields(4);
  fields.resize(std::max(0, engine->Unit_CurrentCommand_getParams(engine.id, unit, 0, fields.data(), 4)));
  return fields;
}

void give(int unit, Command& order) {
  const OwnOrders own;
  team.ai->GetAICallback()->GiveOrder(unit, &order);
}

}  // namespace

double shareRankOf(int unit) { return typeOf(unit).isStartUnit ? 0 : std::fmod(unit * kGoldenRatio, 1); }

bool isPlannedBuilder(int unit) {
  return typeOf(unit).role == "builder" && shareRankOf(unit) < team.strategy[PLANNED_ECONOMY];
}

bool isInSquad(int unit) {
  const UnitType& type = typeOf(unit);
  const bool walks = type.speed > 0 && type.motion != "air" && type.motion != "ship";
  return walks && type.builds.empty() && (type.range > 0 || type.role == "scout") &&
         shareRankOf(unit) < team.strategy[SQUAD_SHARE];
}

bool isOverruled(int unit, int command) {
  if (team.strategy.isNeutral(PLANNED_ECONOMY) && team.strategy.isNeutral(SQUAD_SHARE)) return false;
  return ownOrders == 0 && unit >= 0 && command != CMD_FIRE_STATE &&
         (isPlannedBuilder(unit) || isInSquad(unit));
}

OwnOrders::OwnOrders() { ++ownOrders; }
OwnOrders::~OwnOrders() { --ownOrders; }

// AAI may be walking through its set, whose iterators survive a swap but not an erasure.
HiddenBuilders::HiddenBuilders() {
  auto& constructors = team.ai->UnitTable()->m_constructors;
  all_.swap(constructors);
  std::copy_if(all_.begin(), all_.end(), std::inserter(constructors, constructors.end()),
               [](UnitId unit) { return !isPlannedBuilder(unit.id); });
}

HiddenBuilders::~HiddenBuilders() { all_.swap(team.ai->UnitTable()->m_constructors); }

WRAP(_ZN12AAIUnitTable11FindBuilderE9UnitDefIdb, AAIConstructor*, FindBuilder, AAIUnitTable* units,
     UnitDefId building, bool commanderMay) {
  const HiddenBuilders hidden;
  return realFindBuilder(units, building, commanderMay);
}

void orderAt(int unit, int command, const float3& place) {
  float3 inside(std::clamp(place.x, kEdge, AAIMap::xSize - kEdge), 0,
                std::clamp(place.z, kEdge, AAIMap::ySize - kEdge));
  const std::vector<float> present = presentOrder(unit, command);
  if (present.size() >= 3 && inside.distance2D(float3(present.data())) < kSamePlace) return;
  inside.y = team.ai->GetAICallback()->GetElevation(inside.x, inside.z);
  Command order(command);
  order.PushPos(inside);
  give(unit, order);
}

void orderOn(int unit, int command, int target) {
  if (const std::vector<float> present = presentOrder(unit, command);
      !present.empty() && present[0] == target)
    return;
  Command order(command);
  order.PushParam(target);
  give(unit, order);
}

bool hasOrders(int unit) { return team.engine->Unit_getCurrentCommands(team.engine.id, unit) > 0; }

}  // namespace cbr
