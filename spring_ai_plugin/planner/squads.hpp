// Gathers ground units into squads, and sends each to the best goal that it is strong enough for.
#pragma once

#include "planner/skirmish.hpp"

namespace cbr::planner {

struct Squads : Skirmish {
  struct Squad {
    std::vector<const Unit*> units;
    const Unit* leader = nullptr;  // where the squad is thickest
    Point centre;
    float strength = 0;
    int coreSize = 0;
  };

  std::map<int, Point> goals{};  // by squad

  void findCore(Squad& squad) {
    float most = -1;
    for (const Unit* unit : squad.units) {
      float around = 0;
      for (const Unit* other : squad.units)
        if (other->distanceTo(unit->place) < kCoreRadius) around += other->strength + 1;
      // Of two equal crowds, the one behind is to join the one in front.
      around *= 1 + knowledge.depthOf(unit->place);
      if (around > most) squad.leader = unit, most = around;
    }
    for (const Unit* unit : squad.units) {
      if (unit->distanceTo(squad.leader->place) >= kCoreRadius) continue;
      squad.centre = squad.centre + unit->place;
      squad.strength += unit->strength;
      ++squad.coreSize;
    }
    squad.centre = squad.centre * (1.0f / squad.coreSize);
  }

  // The cost of the buildings and builders that an enemy is near.
  float endangeredBy(const Unit& enemy) {
    float cost = 0;
    for (const Unit& unit : knowledge.own)
      if ((unit.type->speed == 0 || !unit.type->builds.empty()) &&
          unit.distanceTo(enemy.place) < enemy.type->weapons.range + kGuardMargin)
        cost += unit.type->cost;
    return cost;
  }

  Point chooseGoal(const Squad& squad, const Point& before, bool defends) {
    Point goal =
        towards(world.start, knowledge.enemyHome, kRallyDepth * world.start.distanceTo(knowledge.enemyHome));
    float highest = 0;
    const auto consider = [&](const Point& place, float value, bool mustBeSafe) {
      const float loyalty = place.distanceTo(before) < kCoreRadius ? kLoyalty : 1;
      const float rating = loyalty * value / (squad.centre.distanceTo(place) + kDetour);
      if (rating <= highest || !world.canReach(*squad.leader, place)) return;
      if (mustBeSafe && world.strategy[SQUAD_CAUTION] * knowledge.threatAt(place, kGuardMargin) >
                            std::sqrt(loyalty) * squad.strength)
        return;
      goal = place, highest = rating;
    };
    const bool attacks = world.mayLaunch() || squad.leader->type->role == "scout";
    for (const auto& [id, enemy] : knowledge.enemies) {
      if (enemy.type->motion == "air" || squad.strength == 0 || isSpared(enemy)) continue;
      const bool isFresh = enemy.type->speed == 0 || knowledge.frame - enemy.seenAt < 10 * kSecond;
      if (defends && enemy.strength > 0 && isFresh) {
        const float harm = std::min(endangeredBy(enemy), 3 * knowledge.threatAt(enemy.place, 0));
        consider(enemy.place, harm, enemy.distanceTo(world.start) > 2 * kHomeGround);
      }
      if (!attacks) continue;
      if (enemy.type->isStartUnit)
        consider(enemy.place, enemy.type->cost * (0.2 + world.strategy[COMMANDER_PRIORITY]), true);
      else if (isFresh && enemy.type->speed < squad.leader->type->speed)
        consider(enemy.place,
                 enemy.type->cost *
                     (enemy.type->role == "extractor" || enemy.type->role == "builder" ? kEconomyValue : 1),
                 true);
    }
    if (!attacks) return goal;
    for (const Spot& spot : knowledge.spots) {
      const float minutesUnseen = std::min((knowledge.frame - spot.seenAt) / (60.0f * kSecond), 3.0f);
      if (knowledge.depthOf(spot.place) > kEnemyGround)
        consider(spot.place, kCuriosity * minutesUnseen, true);
    }
    return goal;
  }

  void lead(int name, Squad& squad, bool defends) {
    findCore(squad);
    const Point goal = goals[name] = chooseGoal(squad, goals[name], defends);
    const float spread = 100 + 35 * std::sqrt(squad.coreSize);
    for (const Unit* unit : squad.units) {
      const bool isApart = unit->distanceTo(squad.centre) > spread && unit != squad.leader;
      const bool isAstray = unit->distanceTo(squad.centre) > kCoreRadius;
      if (skirmish(*unit, isAstray && knowledge.depthOf(squad.centre) < knowledge.depthOf(unit->place)
                              ? squad.centre
                              : world.start))
        continue;
      const bool isAhead = unit->distanceTo(goal) < squad.centre.distanceTo(goal);
      if (isApart && (isAhead ? knowledge.depthOf(goal) > kEnemyGround : isAstray))
        world.move(unit->id, squad.leader->place);
      else if (unit->distanceTo(goal) > spread || knowledge.depthOf(goal) > kEnemyGround)
        world.move(unit->id, goal);
    }
  }

  void plan() {
    constexpr int kMain = -1, kRaid = -2;  // a scout is a squad of its own, named by its id
    std::map<int, Squad> squads;
    for (const Unit& unit : knowledge.own) {
      if (!unit.isFinished || !world.isInSquad(unit.id)) continue;
      const bool raids =
          world.shareRankOf(unit.id) < world.strategy[RAID_SHARE] * world.strategy[SQUAD_SHARE];
      squads[unit.type->role == "scout" ? unit.id : raids ? kRaid : kMain].units.push_back(&unit);
    }
    for (auto& [name, squad] : squads) lead(name, squad, name < 0);
  }
};

}  // namespace cbr::planner
