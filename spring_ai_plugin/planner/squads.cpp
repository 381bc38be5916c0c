#include "planner/squads.hpp"

namespace cbr::planner {
namespace {

// A unit that searches is a squad of its own, named by its id. Squads are led in rising order, so the
// air cover can follow the strike's newest place.
enum SquadName { kMain = -1, kRaid = -2, kStayAtHome = -3, kFleet = -4, kAirCover = -5, kAirStrike = -6 };

}  // namespace

void Squads::plan(std::set<int> busy) {
  skirmish_.update(), isCutOff_.clear();
  const int army = std::count_if(world.own.begin(), world.own.end(),
                                 [](const Unit& unit) { return unit.isFinished() && unit.type->isCombat(); });
  const bool attacks = isTimeToAttack() && army >= strategy[ATTACK_ARMY];
  const bool isSearching =
      attacks && knowledge.hasLostEnemy &&
      std::none_of(knowledge.enemies.begin(), knowledge.enemies.end(), [](const KnownUnit& enemy) {
        return enemy.strength[kSurface] > 0 && enemy.layer == kSurface;
      });
  std::vector<Intrusion> intrusions = goals_.intrusions();
  sendGuards(intrusions, busy);
  std::map<int, Squad> squads;
  for (const KnownUnit& unit : knowledge.own)
    if (unit.isLed && unit.isFinished() && (unit.type->isCombat() || unit.is(Role::Scout)) &&
        !busy.count(unit.id))
      squads[squadOf(unit, isSearching)].units.push_back(&unit);
  for (auto course = courses_.begin(); course != courses_.end();)
    course = squads.count(course->first) ? std::next(course) : courses_.erase(course);
  for (auto& [name, squad] : squads) {
    squad.searches = name >= 0;
    findCore(squad);
    Course& course = courses_[name];
    course.centre = squad.centre;
    giveUpIfStuck(course, squad);
    if (world.mark || world.frame - course.chosenAt >= (squad.searches ? kScoutsRethink : kSquadsRethink))
      chooseGoal(name, squad,
                 (attacks || teamwork_.attack || squad.searches) && world.frame >= course.retreatsUntil,
                 intrusions);
    lead(course, squad);
    // Once many flee, all go back together, or they would return to the fight one by one.
    const auto hasFled = [&](const KnownUnit* unit) { return skirmish_.fled.count(unit->id); };
    if (!squad.searches &&
        2 * std::count_if(squad.units.begin(), squad.units.end(), hasFled) >= squad.coreSize)
      course.retreatsUntil = world.frame + kRetreat;
  }
}

// A small raid is met by the few units that can be there first, and the army stays on its course.
void Squads::sendGuards(std::vector<Intrusion>& intrusions, std::set<int>& busy) {
  float spare = 0;
  for (const KnownUnit& unit : knowledge.own)
    spare += unit.type->isCombat() * unit.isLed * unit.strength[kSurface] * kGuardShare;
  const auto isMet = [&](const Intrusion& intrusion) {
    const KnownUnit& enemy = *intrusion.enemy;
    const float wanted = kGuardOdds * intrusion.strength;
    if (wanted > spare || enemy.layer == kAir || knowledge.isAllysGround(enemy.place) ||
        enemy.type->isCommander())
      return false;
    std::multimap<float, const KnownUnit*> byArrival;
    knowledge.own.forEachWithin(enemy.place, kGuardsReach, [&](const KnownUnit& unit) {
      if (unit.isLed && unit.isFinished() && unit.type->fightsIn(enemy.layer) && !unit.type->circles &&
          !busy.count(unit.id))
        byArrival.emplace(paths.length(*unit.type, enemy.place, unit.place) / (unit.type->speed + 1), &unit);
    });
    std::vector<const KnownUnit*> guards;
    float sent = 0;
    for (const auto& [seconds, unit] : byArrival)
      if (sent < wanted && canGetWithin(*unit, enemy.place, unit->range(enemy.layer)))
        guards.push_back(unit), sent += unit->strength[enemy.layer];
    if (sent < wanted) return false;
    for (const KnownUnit* guard : guards) {
      busy.insert(guard->id);
      if (!skirmish_.fight(*guard, world.start)) move(*guard, enemy.place);
    }
    spare -= sent;
    return true;
  };
  std::vector<Intrusion> left;
  std::vector<Point> met;
  for (const Intrusion& each : intrusions) {
    const auto isNear = [&](Point place) { return each.enemy->distanceTo(place) < kCoreRadius; };
    if (each.enemy->layer != kAir && std::any_of(met.begin(), met.end(), isNear)) continue;
    if (isMet(each))
      met.push_back(each.enemy->place);
    else
      left.push_back(each);
  }
  intrusions = std::move(left);
}

int Squads::squadOf(const KnownUnit& unit, bool isSearching) {
  const double rank = shareRankOf(unit.id, *unit.type) / strategy[SQUAD_SHARE];
  if (unit.is(Role::Scout) || (isSearching && rank < 0.5)) return unit.id;
  if (unit.type->flies()) return unit.is(Role::Fighter) ? kAirCover : kAirStrike;
  if (unit.type->motion == Motion::Ship) return kFleet;
  const auto [entry, isNew] = isCutOff_.try_emplace({unit.type->id, paths.cells.indexOf(unit.place)});
  if (isNew) entry->second = !canGetWithin(unit, knowledge.enemyHome, kLanding);
  if (entry->second) return kStayAtHome;
  return rank < strategy[RAID_SHARE] ? kRaid : kMain;
}

void Squads::findCore(Squad& squad) const {
  const float radius = (squad.units[0]->type->flies() ? 2 : 1) *
                       (kCoreRadius + kRoomPerUnit * std::sqrt(squad.units.size()) / 2);
  // Of two equal crowds, the one behind is to join the one in front.
  squad.leader = thickestOf(squad.units, radius, [&](const KnownUnit& unit, const KnownUnit& other) {
    return (other.strength[kSurface] + 1) * (1 + knowledge.depthOf(unit.place));
  });
  float all = 1, near = 1;
  for (const KnownUnit* unit : squad.units) {
    all += unit->type->cost();
    if (unit->distanceTo(squad.leader->place) >= radius) continue;
    near += unit->type->cost();
    squad.centre = squad.centre + unit->place;
    squad.force.add(*unit);
    for (int layer = 0; layer < kLayerCount; ++layer) squad.strength[layer] += unit->strength[layer];
    ++squad.coreSize;
  }
  squad.centre = squad.centre * (1.0f / squad.coreSize), squad.scatter = all / near;
}

// Until the squad has been there and found it quiet.
bool Squads::isCalledToMark(Course& course, const Squad& squad) const {
  const auto& mark = teamwork_.mark;
  if (!mark || squad.searches) return false;
  const auto isTarget = [&](const KnownUnit& enemy) { return squad.strength[enemy.layer] > 0; };
  if (mark->frame < world.frame && squad.centre.distanceTo(mark->place) < kStep &&
      !knowledge.enemies.nearest(mark->place, kFightRadius, isTarget))
    course.visitedMark = mark->frame;
  return course.visitedMark != mark->frame;
}

void Squads::chooseGoal(int name, const Squad& squad, bool attacks,
                        const std::vector<Intrusion>& intrusions) {
  Course& course = courses_[name];
  Goals::Wishes wishes{attacks, isCalledToMark(course, squad), course.goal.place, {}, intrusions};
  for (const auto& [other, theirs] : courses_)
    if (other != name && !theirs.isRally && (squad.searches ? other >= 0 : name == kRaid && other == kMain))
      wishes.leftToOthers.push_back(theirs.goal.place);
  const std::optional<Goal> goal = goals_.bestFor(squad, wishes);
  if (!goal && world.frame > course.ralliedAt + kRallyLasts)
    course.rally = goals_.rallyFor(*squad.leader), course.ralliedAt = world.frame;
  if (const auto strike = courses_.find(kAirStrike); name == kAirCover && strike != courses_.end())
    course.rally = strike->second.centre;
  course.goal = goal.value_or(Goal{course.rally, course.rally, Purpose::Defend});
  course.isRally = !goal, course.chosenAt = world.frame;
  if (!squad.searches && (squad.coreSize >= kSmallestAttack || course.goal.purpose == Purpose::AnswerMark))
    teamwork_.announce(course.goal.purpose, course.goal.place);
}

void Squads::giveUpIfStuck(Course& course, const Squad& squad) {
  const auto isBeingHurt = [&](const KnownUnit& enemy) {
    return world.frame - enemy.hurtAt < kRepeat || (enemy.type->hidesHealth && knowledge.isInView(enemy));
  };
  const auto isShelled = [&](const KnownUnit* unit) {
    return unit->hurtAt == world.frame && unit->distanceTo(course.rally) < kCoreRadius;
  };
  if (course.isRally && knowledge.threat()[course.rally] == 0 &&
      std::any_of(squad.units.begin(), squad.units.end(), isShelled) &&
      !knowledge.enemies.nearest(course.rally, kLongestReach, [](const Unit&) { return true; }))
    orders.shun(course.rally), course.ralliedAt = -kMinute;
  if (course.isRally || squad.centre.distanceTo(course.anchor) > kStep ||
      knowledge.enemies.nearest(squad.centre, kHomeGround, isBeingHurt))
    course.anchor = squad.centre, course.anchoredAt = world.frame;
  if (world.frame - course.anchoredAt < kSquadStuck) return;
  orders.shun(course.goal.place);
  course.anchoredAt = world.frame;
}

void Squads::lead(const Course& course, const Squad& squad) {
  const Point goal = course.goal.step;
  const bool staysTogether = !course.isRally && (knowledge.depthOf(course.goal.place) > kEnemyGround ||
                                                 knowledge.threat()[course.goal.place] > 0);
  const bool isRecalled = !course.isRally && squad.centre.distanceTo(goal) > kHomeGround &&
                          knowledge.own.nearest(goal, kHomeGround, [&](const Unit& unit) {
                            return unit.type->isCommander() && goals_.isGuardedBy(squad, unit.place);
                          });
  const float spread =
      (squad.leader->type->flies() ? 3 : 1) * (kLeastSpread + kRoomPerUnit * std::sqrt(squad.coreSize));
  for (const KnownUnit* unit : squad.units) {
    const float offCentre = unit->distanceTo(squad.centre);
    const bool isAstray = offCentre > std::max(kCoreRadius, spread),
               isApart = offCentre > spread && unit != squad.leader;
    const bool isBeyondSquad = isAstray && knowledge.depthOf(squad.centre) < knowledge.depthOf(unit->place);
    if (!isRecalled && skirmish_.fight(*unit, isBeyondSquad ? squad.centre : world.start)) continue;
    const bool isAhead = unit->distanceTo(goal) < squad.centre.distanceTo(goal);
    if (isApart && (isAhead ? staysTogether : isAstray && !course.isRally) &&
        move(*unit, squad.leader->place))
      continue;
    if (unit->distanceTo(goal) > spread || !course.isRally || terrain.harms(*unit->type, unit->place))
      move(*unit, goal, kCoast);
  }
}

}  // namespace cbr::planner
