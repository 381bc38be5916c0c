#include "host/steering/field.hpp"

#include "host/steering/worth.hpp"
#include "host/wrap.hpp"

namespace cbr {

Field field;

namespace {

constexpr int kMemory = 40 * kSecond;  // of a unit that can move
constexpr int kGlimpse = 6 * kSecond;  // one that slips out of sight is still near
constexpr float kSureSight = 0.6f;     // of a unit's sight; hills may hide the rest

Unit look(int id, const UnitType& type, float health, int frame) {
  IAICallback* view = team.ai->GetAICallback();
  const bool isFinished = !view->UnitBeingBuilt(id);
  return {id,         &type, view->GetUnitPos(id), health, isFinished ? strengthOf(type, health) : 0,
          isFinished, frame};
}

bool isWatched(const float3& place) {
  return std::any_of(field.own.begin(), field.own.end(), [&](const Unit& unit) {
    return unit.isFinished && unit.distanceTo(place) < kSureSight * unit.type->sight;
  });
}

}  // namespace

WRAP(_ZN12AAIUnitTable11EnemyKilledEi, void, EnemyKilled, AAIUnitTable* units, int enemy) {
  field.enemies.erase(enemy);
  realEnemyKilled(units, enemy);
}

void Field::update() {
  const Engine& engine = team.engine;
  if (std::exchange(frame, team.frame()) == 0) {
    for (AAIMetalSpot& metal : AAIMap::metal_spots) spots.push_back({&metal});
    enemyHome = float3(AAIMap::xSize - team.start.x, 0, AAIMap::ySize - team.start.z);
  }
  own.clear();
  for (int id : engine.units(engine->getTeamUnits))
    if (const int type = team.ai->UnitTable()->units[id].def_id; type > 0)
      own.push_back(look(id, team.type(type), engine->Unit_getHealth(engine.id, id), frame));

  for (int id : engine.units(engine->getEnemyUnitsInRadarAndLos)) {
    // The engine tells the type of a dot on the radar only if the team has seen that unit.
    const int type = engine->Unit_getDef(engine.id, id);
    if (type <= 0) continue;
    float health = engine->Unit_getHealth(engine.id, id);
    if (health <= 0) health = enemies.count(id) ? enemies.at(id).health : team.type(type).health;
    enemies.insert_or_assign(id, look(id, team.type(type), health, frame));
    if (team.type(type).role == "factory") enemyHome = enemies.at(id).place;
  }
  for (auto known = enemies.begin(); known != enemies.end();) {
    const Unit& enemy = known->second;
    const int age = frame - enemy.seenAt;
    const bool moves = enemy.type->speed > 0;
    const bool isGone = (moves && !enemy.type->isStartUnit && age > kMemory) ||
                        (age > (moves ? kGlimpse : 0) && isWatched(enemy.place));
    known = isGone ? enemies.erase(known) : std::next(known);
  }
  for (Spot& spot : spots)
    if (isWatched(spot.metal->pos)) spot.seenAt = frame;
}

float Field::threatAt(const float3& place, float margin) const {
  float sum = 0;
  for (const auto& [id, enemy] : enemies)
    if (enemy.strength > 0 && enemy.type->motion != "air" &&
        enemy.distanceTo(place) < weaponsOf(*enemy.type).range + margin)
      sum += enemy.strength;
  return sum;
}

float Field::supportAt(const float3& place, float radius) const {
  float sum = 0;
  for (const Unit& unit : own)
    if (unit.strength > 0 &&
        unit.distanceTo(place) <
            (unit.type->builds.empty() && unit.type->speed > 0 ? radius : weaponsOf(*unit.type).range))
      sum += unit.strength;
  return sum;
}

float Field::depthOf(const float3& place) const {
  const float fromHome = place.distance2D(team.start);
  return fromHome / std::max(1.0f, fromHome + place.distance2D(enemyHome));
}

int Field::count(const char* role) const {
  return std::count_if(own.begin(), own.end(), [&](const Unit& unit) { return unit.type->role == role; });
}

bool canReach(const Unit& unit, const float3& place) {
  return !AAI::s_buildTree.GetMovementType(unit.type->id).CannotMoveToOtherContinents() ||
         AAIMap::GetContinentID(place) == team.ai->Map()->DetermineSmartContinentID(
                                              unit.place, AAI::s_buildTree.GetMovementType(unit.type->id));
}

}  // namespace cbr
