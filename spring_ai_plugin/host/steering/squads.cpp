// Gathers ground units into squads, and sends each to the best goal that it is strong enough for.
#include "host/steering/army.hpp"
#include "host/steering/control.hpp"
#include "host/steering/skirmish.hpp"
#include "host/steering/worth.hpp"

namespace cbr {
namespace {

constexpr float kCoreRadius = 400, kGuardMargin = 350, kHomeGround = 500;  // elmos
constexpr float kDetour = 600;    // added to every distance, so that the nearest goal does not always win
constexpr float kLoyalty = 1.5f;  // to the goal already chosen
constexpr float kRallyDepth = 0.25f, kEnemyGround = 0.4f;
constexpr float kEconomyValue = 2.5f;  // a mine or a builder, over its cost
constexpr float kCuriosity = 30;       // the value of a place for each minute that it has not been seen

struct Squad {
  std::vector<const Unit*> units;
  const Unit* leader = nullptr;  // where the squad is thickest
  float3 centre;
  float strength = 0;
  int coreSize = 0;
};

std::map<int, float3> goals;  // by squad

void findCore(Squad& squad) {
  float most = -1;
  for (const Unit* unit : squad.units) {
    float around = 0;
    for (const Unit* other : squad.units)
      if (other->distanceTo(unit->place) < kCoreRadius) around += other->strength + 1;
    // Of two equal crowds, the one behind is to join the one in front.
    around *= 1 + field.depthOf(unit->place);
    if (around > most) squad.leader = unit, most = around;
  }
  for (const Unit* unit : squad.units) {
    if (unit->distanceTo(squad.leader->place) >= kCoreRadius) continue;
    squad.centre += unit->place;
    squad.strength += unit->strength;
    ++squad.coreSize;
  }
  squad.centre /= squad.coreSize;
}

// The cost of the buildings and builders that an enemy is near.
float endangeredBy(const Unit& enemy) {
  float cost = 0;
  for (const Unit& unit : field.own)
    if ((unit.type->speed == 0 || !unit.type->builds.empty()) &&
        unit.distanceTo(enemy.place) < weaponsOf(*enemy.type).range + kGuardMargin)
      cost += costOf(*unit.type);
  return cost;
}

float3 chooseGoal(const Squad& squad, const float3& before, bool defends) {
  float3 goal = towards(team.start, field.enemyHome, kRallyDepth * team.start.distance2D(field.enemyHome));
  float highest = 0;
  const auto consider = [&](const float3& place, float value, bool mustBeSafe) {
    const float loyalty = place.distance2D(before) < kCoreRadius ? kLoyalty : 1;
    const float rating = loyalty * value / (squad.centre.distance2D(place) + kDetour);
    if (rating <= highest || !canReach(*squad.leader, place)) return;
    if (mustBeSafe && team.strategy[SQUAD_CAUTION] * field.threatAt(place, kGuardMargin) >
                          std::sqrt(loyalty) * squad.strength)
      return;
    goal = place, highest = rating;
  };
  const bool attacks = mayLaunch() || squad.leader->type->role == "scout";
  for (const auto& [id, enemy] : field.enemies) {
    if (enemy.type->motion == "air" || squad.strength == 0 || isSpared(enemy)) continue;
    const bool isFresh = enemy.type->speed == 0 || field.frame - enemy.seenAt < 10 * kSecond;
    if (defends && enemy.strength > 0 && isFresh) {
      const float harm = std::min(endangeredBy(enemy), 3 * field.threatAt(enemy.place, 0));
      consider(enemy.place, harm, enemy.distanceTo(team.start) > 2 * kHomeGround);
    }
    if (!attacks) continue;
    if (enemy.type->isStartUnit)
      consider(enemy.place, costOf(*enemy.type) * (0.2 + team.strategy[COMMANDER_PRIORITY]), true);
    else if (isFresh && enemy.type->speed < squad.leader->type->speed)
      consider(enemy.place,
               costOf(*enemy.type) *
                   (enemy.type->role == "extractor" || enemy.type->role == "builder" ? kEconomyValue : 1),
               true);
  }
  if (!attacks) return goal;
  for (const Spot& spot : field.spots) {
    const float minutesUnseen = std::min((field.frame - spot.seenAt) / (60.0f * kSecond), 3.0f);
    if (field.depthOf(spot.metal->pos) > kEnemyGround)
      consider(spot.metal->pos, kCuriosity * minutesUnseen, true);
  }
  return goal;
}

void lead(int name, Squad& squad, bool defends) {
  findCore(squad);
  const float3 goal = goals[name] = chooseGoal(squad, goals[name], defends);
  const float spread = 100 + 35 * std::sqrt(squad.coreSize);
  for (const Unit* unit : squad.units) {
    const bool isApart = unit->distanceTo(squad.centre) > spread && unit != squad.leader;
    const bool isAstray = unit->distanceTo(squad.centre) > kCoreRadius;
    if (skirmish(*unit, isAstray && field.depthOf(squad.centre) < field.depthOf(unit->place) ? squad.centre
                                                                                             : team.start))
      continue;
    const bool isAhead = unit->distanceTo(goal) < squad.centre.distance2D(goal);
    if (isApart && (isAhead ? field.depthOf(goal) > kEnemyGround : isAstray))
      orderAt(unit->id, CMD_MOVE, squad.leader->place);
    else if (unit->distanceTo(goal) > spread || field.depthOf(goal) > kEnemyGround)
      orderAt(unit->id, CMD_MOVE, goal);
  }
}

}  // namespace

void steerSquads() {
  constexpr int kMain = -1, kRaid = -2;  // a scout is a squad of its own, named by its id
  std::map<int, Squad> squads;
  for (const Unit& unit : field.own) {
    if (!unit.isFinished || !isInSquad(unit.id)) continue;
    const bool raids = shareRankOf(unit.id) < team.strategy[RAID_SHARE] * team.strategy[SQUAD_SHARE];
    squads[unit.type->role == "scout" ? unit.id : raids ? kRaid : kMain].units.push_back(&unit);
  }
  for (auto& [name, squad] : squads) lead(name, squad, name < 0);
}

}  // namespace cbr
