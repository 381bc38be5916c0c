#include "planner/goals.hpp"

namespace cbr::planner {
namespace {

float mostOf(const std::array<float, kLayerCount>& strengths) {
  return *std::max_element(strengths.begin(), strengths.end());
}

}  // namespace

std::vector<Intrusion> Goals::intrusions() const {
  std::map<std::pair<int, bool>, Intrusion> byCell;  // and by whether they fly
  for (const KnownUnit& enemy : knowledge.enemies) {
    const bool isFresh = !enemy.type->moves() || world.frame - enemy.seenAt < 2 * kGlimpse;
    if (enemy.strength[kAfloat] == 0 || !isFresh || skirmish_.isSpared(enemy)) continue;
    const auto [entry, isNew] = byCell.try_emplace(
        {knowledge.seenAt.indexOf(enemy.place), enemy.layer == kAir}, Intrusion{&enemy, 0, 0, false});
    Intrusion& intrusion = entry->second;
    intrusion.strength += enemy.strength[kAfloat];
    for (const Units* units : {&knowledge.own, &knowledge.allies})
      units->forEachWithin(
          enemy.place, isNew * (enemy.dangerRange(kSurface) + kGuardMargin), [&](const Unit& unit) {
            if (unit.type->isOfArmy() && enemy.layer != kAir) return;
            intrusion.harm += unit.type->cost() * (unit.is(Role::Extractor) ? kEconomyValue : 1);
            intrusion.isAtCommander |= unit.type->isCommander();
          });
  }
  std::vector<Intrusion> found;
  for (auto& [cell, intrusion] : byCell) {
    intrusion.strength = std::max(intrusion.strength, knowledge.threat()[intrusion.enemy->place]);
    intrusion.harm = std::min(intrusion.harm, kHarmPerStrength * intrusion.strength);
    if (intrusion.harm > 0) found.push_back(intrusion);
  }
  std::stable_sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.harm > b.harm; });
  return found;
}

bool Goals::isGuardedBy(const Squad& squad, Point commander) const {
  return squad.centre.distanceTo(commander) < strategy[COMMANDER_GUARD] * world.map.size.distanceTo({});
}

// Enemies that stand together make one goal.
void Goals::addTargets(std::vector<Candidate>& all, const Squad& squad) const {
  std::map<int, Candidate> byCell;
  const Unit& leader = *squad.leader;
  for (const KnownUnit& enemy : knowledge.enemies) {
    if (squad.strength[enemy.layer] == 0 || skirmish_.isSpared(enemy) || skirmish_.isImmune(enemy)) continue;
    if (enemy.layer == kAir && !leader.is(Role::Fighter)) continue;
    if (leader.is(Role::Fighter) && knowledge.depthOf(enemy.place) > kTheirHalf) continue;
    const bool isFresh = !enemy.type->moves() || world.frame - enemy.seenAt < 2 * kGlimpse;
    const bool earns = enemy.is(Role::Extractor) || enemy.is(Role::Builder);
    float value = enemy.type->cost() * (earns ? kEconomyValue : 1);
    // Its death may end the match, but its gun and its blast are deadly to what comes on the ground.
    if (enemy.type->isCommander())
      value = enemy.type->cost() *
              ((leader.type->flies() ? kCommanderFromAir : kCommanderOnFoot) + strategy[COMMANDER_PRIORITY]);
    else if (!isFresh || enemy.type->speed >= leader.type->speed)
      continue;
    const float reach = std::max(squad.leader->range(enemy.layer), kProbeStep);
    byCell.try_emplace(knowledge.seenAt.indexOf(enemy.place), Candidate{enemy.place, 0, reach})
        .first->second.value += value;
  }
  for (const auto& [cell, candidate] : byCell) all.push_back(candidate);
}

void Goals::addUnseenGround(std::vector<Candidate>& all, const Squad& squad) const {
  const int home = knowledge.seenAt.indexOf(knowledge.enemyHome);
  // In a held game the scouts take the risks that an attack would.
  const bool mustBeSafe = !squad.searches || stanceOf(strategy) != Stance::Hold;
  const float sight = kSureSight * squad.leader->type->sight - kProbeStep;
  for (int cell = 0; cell < knowledge.seenAt.count(); ++cell) {
    const bool isLikely = knowledge.hasMetal.cells[cell] || cell == home;
    if (!knowledge.hasLostEnemy && !isLikely) continue;
    const Point place = knowledge.seenAt.centreOf(cell);
    if (!knowledge.hasLostEnemy && knowledge.depthOf(place) < kEnemyGround) continue;
    const float minutes = std::min(world.frame - knowledge.seenAt.cells[cell], kLongMemory) / float(kMinute);
    const bool blockades = cell == home && squad.leader->type->motion == Motion::Ship;
    all.push_back(
        {place, kCuriosity * minutes * (isLikely ? 1 : kBareGround), blockades ? kCoast : sight, mustBeSafe});
  }
}

// The rough measure settles the clear cases, and only a few of the others are worth a forecast.
bool Goals::isStrongEnough(const Squad& squad, Point place, float caution, int& forecasts) const {
  const Layer layer = squad.leader->layer;
  const auto& hidden = knowledge.hiddenArmy(layer);
  const bool isFar = knowledge.depthOf(place) > (layer == kAir ? kEnemyGround : kTheirHalf);
  const float share = !squad.searches && isFar ? kHiddenShare : 0;
  const float threat = knowledge.threat(layer)[place] + share * hidden.strength;
  if (threat == 0) return true;
  const bool hasFriends = knowledge.depthOf(place) < kTheirHalf || knowledge.allies.size() > 0;
  if ((!hasFriends && threat * caution > kClearCase * mostOf(squad.strength)) || forecasts-- <= 0)
    return false;
  Force ours = squad.searches ? Force{} : knowledge.friendsAround(place, kAllysReach, false);
  Force theirs = knowledge.enemiesAround(place, kReinforcements, layer);
  ours.add(squad.force), theirs.add(hidden.force, share);
  return oddsOf(ours, theirs) >= caution;
}

std::optional<Goal> Goals::bestFor(const Squad& squad, const Wishes& wishes) const {
  const KnownUnit& leader = *squad.leader;
  std::vector<Candidate> all;
  // Only a danger at home comes before a partner's wish.
  const bool answersMark = wishes.answersMark && canGetWithin(leader, teamwork_.mark->place, kCoreRadius);
  if (answersMark)
    all.push_back({teamwork_.mark->place, kMarkValue, kCoreRadius, false, Purpose::AnswerMark});
  for (const Intrusion& each : wishes.intrusions) {
    const KnownUnit& enemy = *each.enemy;
    if (squad.searches || squad.strength[enemy.layer] == 0 ||
        (enemy.layer == kAir && !leader.type->hits(kAir)))
      continue;
    const float urgency = each.isAtCommander && isGuardedBy(squad, enemy.place) ? kGuardUrgency : 1;
    all.push_back({enemy.place, urgency * each.harm, std::max(leader.range(enemy.layer), kProbeStep),
                   enemy.distanceTo(world.start) > kHomeGround || enemy.type->isCommander(),
                   knowledge.isAllysGround(enemy.place) ? Purpose::Help : Purpose::Defend});
  }
  if (wishes.attacks && !answersMark) {
    addTargets(all, squad);
    if (!leader.is(Role::Fighter)) addUnseenGround(all, squad);
    if (const auto& theirs = teamwork_.attack;
        theirs && !squad.searches && squad.centre.distanceTo(theirs->place) > kAllysReach)
      all.push_back({theirs->place, theirs->cost, kCoreRadius, true, Purpose::Join});
  }

  const auto loyaltyTo = [&](Point place) {
    return place.distanceTo(wishes.before) < kCoreRadius ? kLoyalty : 1;
  };
  for (Candidate& each : all)
    each.value *= loyaltyTo(each.place) / (paths.length(*leader.type, leader.place, each.place) + kDetour);
  std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.value > b.value; });
  Route route(paths, leader, knowledge.threat(leader.layer),
              mostOf(squad.strength) / strategy[SQUAD_CAUTION]);
  int forecasts = kMostForecasts, detours = kMostDetours;
  for (const Candidate& each : all) {
    const auto isNear = [&](Point other) {
      return other.distanceTo(each.place) < (squad.searches ? kSightCell : kDetour);
    };
    // Where it would be a near thing, the squad first waits for the rest.
    const float scatter = each.purpose == Purpose::Attack ? std::min(squad.scatter, kMostScattered) : 1;
    const float caution = strategy[SQUAD_CAUTION] * scatter / std::sqrt(loyaltyTo(each.place));
    if (each.value <= 0 || std::any_of(wishes.leftToOthers.begin(), wishes.leftToOthers.end(), isNear) ||
        orders.isShunned(each.place, kSightCell) || !canGetWithin(leader, each.place, each.reach) ||
        (each.mustBeSafe && !isStrongEnough(squad, each.place, caution, forecasts)))
      continue;
    if (const auto step = each.mustBeSafe ? route.stepTo(each.place) : each.place)
      return Goal{each.place, *step, each.purpose};
    if (--detours == 0) break;
  }
  return std::nullopt;
}

// It covers the mines, but comes no nearer to the enemy than it safely can.
Point Goals::rallyFor(const Unit& leader) const {
  if (stanceOf(strategy) == Stance::Hold) return towards(world.start, knowledge.enemyHome, kCoreRadius);
  float front = 0;
  for (const Unit& unit : knowledge.own)
    if (unit.is(Role::Extractor)) front = std::max(front, knowledge.depthOf(unit.place));
  Point place = world.start;
  for (float depth = std::clamp(front - kBehindTheFront, kRallyDepth, kDeepestRally); depth > 0;
       depth -= kBehindTheFront) {
    const float last = depth < kRallyDepth ? depth : kDeepestNarrows;
    place = paths.narrows(*leader.type, world.start, knowledge.enemyHome, depth, last);
    const auto harms = [&](Point each) { return terrain.harms(*leader.type, each); };
    if (knowledge.threat(leader.layer)[place] == 0 && !orders.isShunned(place, kSightCell) &&
        !firstAround(place, kSightCell, kSightCell / 2, 8, 0, harms))
      break;
  }
  return place;
}

}  // namespace cbr::planner
