#include "planner/squads.hpp"

namespace cbr::planner {
namespace {

// A unit that searches is a squad of its own, named by its id.
enum SquadName { kMain = -1, kRaid = -2, kStayAtHome = -3, kFleet = -4, kAirStrike = -5, kAirCover = -6 };

}  // namespace

// The best goal so far.
class Squads::Choice {
 public:
  Choice(const Squads& squads, const Squad& squad, Point before)
      : squads_(squads), squad_(squad), before_(before) {}

  void weigh(Point place, float value, bool mustBeSafe, float reach, Purpose why = Purpose::Attack) {
    const float loyalty = place.distanceTo(before_) < kCoreRadius ? kLoyalty : 1;
    const float rating = loyalty * value / (squad_.centre.distanceTo(place) + kDetour);
    const bool isTaken = leftToOthers && place.distanceTo(*leftToOthers) < kDetour;
    if (rating > highest_ && !isTaken && (!mustBeSafe || isSafe(place, loyalty)) &&
        !squads_.orders.isShunned(place, kSightCell) && squads_.canGetWithin(*squad_.leader, place, reach))
      goal = place, purpose = why, highest_ = rating;
  }

  std::optional<Point> goal, leftToOthers;
  Purpose purpose = Purpose::Defend;

 private:
  bool isSafe(Point place, float loyalty) const {
    const Knowledge& knowledge = squads_.knowledge;
    const float strength = *std::max_element(squad_.strength.begin(), squad_.strength.end()) +
                           (squad_.searches ? 0 : knowledge.alliedSupportAt(place, kAllysReach));
    const Layer layer = squad_.leader->type->flies() ? kAir : kSurface;
    const bool isAbroad = !squad_.searches && knowledge.depthOf(place) > kTheirHalf;
    const float threat = knowledge.threatAt(place, kGuardMargin, layer) +
                         (isAbroad ? kHiddenShare * knowledge.hiddenThreat(layer) : 0);
    return squads_.strategy[SQUAD_CAUTION] * threat <= std::sqrt(loyalty) * strength;
  }

  const Squads& squads_;
  const Squad& squad_;
  Point before_;
  float highest_ = 0;
};

void Squads::plan(const std::set<int>& passengers) {
  const int army = std::count_if(world.own.begin(), world.own.end(),
                                 [](const Unit& unit) { return unit.isFinished() && unit.type->isCombat(); });
  const bool attacks = isTimeToAttack() && army >= strategy[ATTACK_ARMY];
  const bool isSearching =
      attacks && knowledge.hasLostEnemy &&
      std::none_of(knowledge.enemies.begin(), knowledge.enemies.end(), [](const KnownUnit& enemy) {
        return enemy.strength[kSurface] > 0 && enemy.layer == kSurface;
      });
  std::map<int, Squad> squads;
  for (const KnownUnit& unit : knowledge.own)
    if (unit.isLed && unit.isFinished() && (unit.type->isCombat() || unit.is(Role::Scout)) &&
        !passengers.count(unit.id))
      squads[squadOf(unit, isSearching)].units.push_back(&unit);
  for (auto course = courses_.begin(); course != courses_.end();)
    course = squads.count(course->first) ? std::next(course) : courses_.erase(course);
  for (auto& [name, squad] : squads) lead(name, squad, attacks || teamwork_.attack || name >= 0);
}

int Squads::squadOf(const KnownUnit& unit, bool isSearching) const {
  const double rank = shareRankOf(unit.id, *unit.type) / strategy[SQUAD_SHARE];
  if (unit.is(Role::Scout) || (isSearching && rank < 0.5)) return unit.id;
  if (unit.type->flies()) return unit.is(Role::Fighter) ? kAirCover : kAirStrike;
  if (unit.type->motion == Motion::Ship) return kFleet;
  if (!canGetWithin(unit, knowledge.enemyHome, kLanding)) return kStayAtHome;
  return rank < strategy[RAID_SHARE] ? kRaid : kMain;
}

void Squads::findCore(Squad& squad) const {
  const float radius = squad.units[0]->type->flies() ? 2 * kCoreRadius : kCoreRadius;
  float most = -1;
  for (const KnownUnit* unit : squad.units) {
    float around = 0;
    for (const KnownUnit* other : squad.units)
      if (other->distanceTo(unit->place) < radius) around += other->strength[kSurface] + 1;
    // Of two equal crowds, the one behind is to join the one in front.
    around *= 1 + knowledge.depthOf(unit->place);
    if (around > most) squad.leader = unit, most = around;
  }
  for (const KnownUnit* unit : squad.units) {
    if (unit->distanceTo(squad.leader->place) >= radius) continue;
    squad.centre = squad.centre + unit->place;
    for (int layer = 0; layer < kLayerCount; ++layer) squad.strength[layer] += unit->strength[layer];
    ++squad.coreSize;
  }
  squad.centre = squad.centre * (1.0f / squad.coreSize);
}

// In a held game the army waits by the commander, and scouts take the risks that an attack would.
bool Squads::holdsBack() const { return strategy[COMMANDER_PRIORITY] < 0 && strategy[COMMANDER_GUARD] > 0; }

bool Squads::isGuardedBy(const Squad& squad, const Unit& unit) const {
  return unit.type->isCommander() &&
         squad.centre.distanceTo(unit.place) < strategy[COMMANDER_GUARD] * world.map.size.distanceTo({});
}

// The cost of the side's buildings and builders that an enemy is near, as far as it could destroy them.
float Squads::endangeredBy(const KnownUnit& enemy, const Squad& squad) const {
  float cost = 0, urgency = 1;
  for (const auto* units : {&knowledge.own, &knowledge.allies}) {
    for (const Unit& unit : *units) {
      if ((unit.type->moves() && !unit.is(Role::Builder) && enemy.layer != kAir) ||
          unit.distanceTo(enemy.place) > std::min(enemy.range(kSurface), kHomeGround) + kGuardMargin)
        continue;
      cost += unit.type->cost();
      if (isGuardedBy(squad, unit)) urgency = kEconomyValue * kEconomyValue * kEconomyValue;
    }
  }
  return urgency * std::min(cost, 3 * std::max(knowledge.threatAt(enemy.place, 0), enemy.strength[kSurface]));
}

void Squads::weighEnemies(Choice& choice, const Squad& squad, bool attacks) const {
  for (const KnownUnit& enemy : knowledge.enemies) {
    if (squad.strength[enemy.layer] == 0 || skirmish_.isSpared(enemy)) continue;
    if (enemy.layer == kAir && !squad.leader->is(Role::Fighter) && !squad.leader->is(Role::AntiAir)) continue;
    if (squad.leader->is(Role::Fighter) && knowledge.depthOf(enemy.place) > kTheirHalf) continue;
    const bool isFresh = !enemy.type->moves() || world.frame - enemy.seenAt < 2 * kGlimpse;
    const float reach = std::max(squad.leader->range(enemy.layer), kProbeStep);
    if (!squad.searches && enemy.strength[kSurface] > 0 && isFresh)
      choice.weigh(enemy.place, endangeredBy(enemy, squad), enemy.distanceTo(world.start) > kHomeGround,
                   reach, knowledge.isAllysGround(enemy.place) ? Purpose::Help : Purpose::Defend);
    if (!attacks) continue;
    const bool earns = enemy.is(Role::Extractor) || enemy.is(Role::Builder);
    if (enemy.type->isCommander())
      choice.weigh(enemy.place, enemy.type->cost() * (0.2 + strategy[COMMANDER_PRIORITY]), true, reach);
    else if (isFresh && enemy.type->speed < squad.leader->type->speed)
      choice.weigh(enemy.place, enemy.type->cost() * (earns ? kEconomyValue : 1), true, reach);
  }
}

void Squads::weighUnseenGround(Choice& choice, const Squad& squad, int name) const {
  std::vector<bool> isCovered(knowledge.seenAt.count());
  for (const auto& [other, course] : courses_)
    if (other != name && other >= 0) isCovered[knowledge.seenAt.indexOf(course.goal)] = true;
  const int home = knowledge.seenAt.indexOf(knowledge.enemyHome);
  for (int cell = 0; cell < knowledge.seenAt.count(); ++cell) {
    const Point place = knowledge.seenAt.centreOf(cell);
    const bool isLikely = knowledge.hasMetal.cells[cell] || cell == home;
    if ((squad.searches && isCovered[cell]) ||
        (!knowledge.hasLostEnemy && (!isLikely || knowledge.depthOf(place) < kEnemyGround)))
      continue;
    const float minutes = std::min(world.frame - knowledge.seenAt.cells[cell], kLongMemory) / float(kMinute);
    const float sight = kSureSight * squad.leader->type->sight - kProbeStep;
    choice.weigh(place, kCuriosity * minutes * (isLikely ? 1 : kBareGround), !(squad.searches && holdsBack()),
                 cell == home && name == kFleet ? kCoast : sight);
  }
}

// Until the squad has been there and found it quiet.
bool Squads::isCalledToMark(Course& course, const Squad& squad) const {
  const auto& mark = teamwork_.mark;
  if (!mark || squad.searches) return false;
  const auto isTarget = [&](const KnownUnit& enemy) { return squad.strength[enemy.layer] > 0; };
  if (mark->frame < world.frame && squad.centre.distanceTo(mark->place) < kStep &&
      !nearest(knowledge.enemies, mark->place, kFightRadius, isTarget))
    course.visitedMark = mark->frame;
  return course.visitedMark != mark->frame;
}

void Squads::chooseGoal(Course& course, int name, const Squad& squad, bool attacks) {
  Choice choice(*this, squad, course.goal);
  if (isCalledToMark(course, squad))
    choice.weigh(teamwork_.mark->place, kMarkValue, false, kCoreRadius, Purpose::AnswerMark);
  if (choice.goal) attacks = false;  // only a danger at home comes before a partner's wish
  if (const auto main = courses_.find(kMain);
      name == kRaid && main != courses_.end() && !main->second.isRally)
    choice.leftToOthers = main->second.goal;
  weighEnemies(choice, squad, attacks);
  if (attacks && name != kAirCover) weighUnseenGround(choice, squad, name);
  if (const auto& theirs = teamwork_.attack;
      attacks && theirs && !squad.searches && squad.centre.distanceTo(theirs->place) > kAllysReach)
    choice.weigh(theirs->place, theirs->cost, true, kCoreRadius, Purpose::Join);
  const float rallyDistance =
      holdsBack() ? kCoreRadius : kRallyDepth * world.start.distanceTo(knowledge.enemyHome);
  course.goal = choice.goal.value_or(towards(world.start, knowledge.enemyHome, rallyDistance));
  course.isRally = !choice.goal, course.chosenAt = world.frame;
  if (!squad.searches && (squad.coreSize >= kSmallestAttack || choice.purpose == Purpose::AnswerMark))
    teamwork_.announce(choice.purpose, course.goal);
}

void Squads::giveUpIfStuck(Course& course, const Squad& squad) {
  const auto isBeingHurt = [&](const KnownUnit& enemy) { return world.frame - enemy.hurtAt < kRepeat; };
  if (course.isRally || squad.centre.distanceTo(course.anchor) > kStep ||
      nearest(knowledge.enemies, squad.centre, kHomeGround, isBeingHurt))
    course.anchor = squad.centre, course.anchoredAt = world.frame;
  if (world.frame - course.anchoredAt < kStuck) return;
  orders.shun(course.goal);
  course.anchoredAt = world.frame;
}

void Squads::lead(int name, Squad& squad, bool attacks) {
  squad.searches = name >= 0;
  findCore(squad);
  Course& course = courses_[name];
  giveUpIfStuck(course, squad);
  if (world.mark || world.frame - course.chosenAt >= (squad.searches ? kRepeat : kSecond))
    chooseGoal(course, name, squad, attacks);
  const Point goal = course.goal;
  const bool isAbroad = knowledge.depthOf(goal) > kEnemyGround, flies = squad.leader->type->flies();
  const bool isRecalled =
      !course.isRally && squad.centre.distanceTo(goal) > kHomeGround &&
      nearest(knowledge.own, goal, kHomeGround, [&](const Unit& unit) { return isGuardedBy(squad, unit); });
  const float spread = (flies ? 3 : 1) * (100 + 35 * std::sqrt(squad.coreSize));
  for (const KnownUnit* unit : squad.units) {
    const float offCentre = unit->distanceTo(squad.centre);
    const bool isAstray = offCentre > std::max(kCoreRadius, spread),
               isApart = offCentre > spread && unit != squad.leader;
    const bool isBeyondSquad = isAstray && knowledge.depthOf(squad.centre) < knowledge.depthOf(unit->place);
    if (!isRecalled && skirmish_.fight(*unit, isBeyondSquad ? squad.centre : world.start)) continue;
    const bool isAhead = unit->distanceTo(goal) < squad.centre.distanceTo(goal);
    if (isApart && (isAhead ? isAbroad : isAstray) && move(*unit, squad.leader->place)) continue;
    if (unit->distanceTo(goal) > spread || !course.isRally) move(*unit, goal, kCoast);
  }
}

}  // namespace cbr::planner
