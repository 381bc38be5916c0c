#include "planner/knowledge.hpp"

namespace cbr::planner {
namespace {

UnitType typicalFighter(const Catalogue& types) {
  std::vector<const UnitType*> fighters;
  for (const UnitType& type : types)
    if (type.level == 1 && (type.role == Role::Raider || type.role == Role::Assault))
      fighters.push_back(&type);
  std::stable_sort(fighters.begin(), fighters.end(), [](auto a, auto b) { return a->cost() < b->cost(); });
  return fighters.empty() ? UnitType{} : *fighters[fighters.size() / 4];
}

// The middle of the side's starts.
Point homeOfSide(const World& world) {
  Point sum = world.start;
  int count = 1;
  for (const Unit& ally : world.allies)
    if (world.playsAsTeam && ally.type->isCommander()) sum = sum + ally.place, ++count;
  return sum * (1.0f / count);
}

float strengthAround(const std::vector<KnownUnit>& units, Point place, float radius, Layer against) {
  float sum = 0;
  for (const KnownUnit& unit : units)
    if (unit.strength[against] > 0 &&
        unit.distanceTo(place) < (unit.type->isCombat() ? radius : unit.range(against)))
      sum += unit.strength[against];
  return sum;
}

}  // namespace

const KnownUnit* withId(const std::vector<KnownUnit>& units, int id) {
  const auto found =
      std::partition_point(units.begin(), units.end(), [&](const Unit& unit) { return unit.id < id; });
  return found != units.end() && found->id == id ? &*found : nullptr;
}

Knowledge::Knowledge(const World& world, const Terrain& terrain)
    : enemyHome(world.map.size - homeOfSide(world)),
      seenAt(world.map.size, kSightCell, -kLongMemory),
      world_(world),
      terrain_(terrain),
      unknownFighter_(typicalFighter(world.types)) {
  unknownBuilding_.metal = unknownFighter_.metal;
  unknownBuilding_.health = unknownFighter_.health;
  // Starts lie opposite each other, and beside metal.
  const auto spot =
      std::min_element(world.spots.begin(), world.spots.end(), [&](const Spot& a, const Spot& b) {
        return a.place.distanceTo(enemyHome) < b.place.distanceTo(enemyHome);
      });
  if (spot != world.spots.end() && spot->place.distanceTo(enemyHome) < spot->place.distanceTo(world.start))
    enemyHome = spot->place;
}

void Knowledge::update() {
  std::vector<KnownUnit> now;
  for (const Unit& unit : world_.own) now.push_back(judged(unit, own));
  own = std::move(now);
  if (world_.playsAsTeam) followAllies();
  markSight();
  rememberEnemies();
  placeEnemyHome();
}

void Knowledge::followAllies() {
  std::vector<KnownUnit> now;
  std::map<int, Point> homes;
  for (const Unit& ally : world_.allies) {
    now.push_back(judged(ally, allies));
    if (const auto known = allyHomes.find(ally.team); known != allyHomes.end())
      homes.insert(*known);
    else if (ally.type->isCommander())
      homes[ally.team] = ally.place;
    else if (!ally.type->builds.empty())
      homes.try_emplace(ally.team, ally.place);
  }
  allies = std::move(now), allyHomes = std::move(homes);
}

KnownUnit Knowledge::judged(const Unit& unit, const std::vector<KnownUnit>& before) const {
  KnownUnit known{unit};
  const KnownUnit* earlier = withId(before, unit.id);
  if (!known.type) {
    // A unit that radar has lost and found again is a dot once more.
    const bool isRemembered = earlier && earlier->type != &unknownBuilding_;
    known.type = isRemembered ? earlier->type : unit.speed > 0 ? &unknownFighter_ : &unknownBuilding_;
    known.layer = unit.speed > kAircraftSpeed ? kAir : isRemembered ? earlier->layer : kSurface;
  }
  if (earlier && earlier->type != known.type) earlier = nullptr;
  if (known.health <= 0) known.health = earlier ? earlier->health : known.type->health;
  known.seenAt = world_.frame;
  known.firstSeenAt = earlier ? earlier->firstSeenAt : world_.frame;
  if (earlier) known.hurtAt = known.health < earlier->health ? world_.frame : earlier->hurtAt;
  for (int layer = 0; layer < kLayerCount && known.isFinished(); ++layer) {
    const Firepower& weapons = known.type->against[layer];
    known.strength[layer] =
        std::sqrt(known.health * weapons.damage * std::min(weapons.range / kUsualRange, 2.0f)) *
        (layer == kSurface && known.type->manualRange > 0 ? kManualWeaponBonus : 1);
  }
  return known;
}

void Knowledge::rememberEnemies() {
  std::vector<KnownUnit> now, lost;
  for (const Unit& enemy : world_.enemies) noteKind(now.emplace_back(judged(enemy, enemies)));
  for (int id : world_.destroyed) sightings_.erase(id);
  for (const KnownUnit& enemy : enemies) {
    if (withId(now, enemy.id) || std::count(world_.destroyed.begin(), world_.destroyed.end(), enemy.id))
      continue;
    const int age = world_.frame - enemy.seenAt;
    const bool moves = enemy.type->moves();
    const bool isStale =
        (moves || enemy.type == &unknownBuilding_) && !enemy.type->isCommander() && age > kMemory;
    if (!isStale && !(age > (moves ? kGlimpse : 0) && isWatched(enemy.place))) lost.push_back(enemy);
  }
  enemies.clear();
  std::merge(now.begin(), now.end(), lost.begin(), lost.end(), std::back_inserter(enemies),
             [](const Unit& a, const Unit& b) { return a.id < b.id; });
}

void Knowledge::noteKind(const KnownUnit& enemy) {
  const UnitType& type = *enemy.type;
  if (type.role == Role::Factory) {
    int fighters = 0, aircraft = 0;
    float cost = 0;
    for (int id : type.builds) {
      const UnitType& product = world_.types[id];
      fighters += product.isCombat();
      if (product.isCombat() && product.flies()) ++aircraft, cost += product.cost();
    }
    if (2 * aircraft > fighters) sightings_[enemy.id] = {kAir, cost / aircraft, world_.frame};
  } else if (type.isCombat() || (hasLostEnemy && enemy.strength[kSurface] > 0)) {
    // What hides under water is worth an answer only once nothing else is left.
    const bool needsAnswer =
        enemy.strength[kSurface] > 0 && &type != &unknownFighter_ && (type.flies() || hasLostEnemy);
    sightings_[enemy.id] = {type.flies() ? kAir : enemy.layer, needsAnswer * type.cost(), world_.frame,
                            enemy.strength};
  }
}

float Knowledge::hiddenThreat(Layer layer) const {
  float sum = 0;
  for (const auto& [id, seen] : sightings_)
    if (world_.frame - seen.frame < kLongMemory / 2 && (seen.layer != kAir || layer == kAir) &&
        !withId(enemies, id))
      sum += seen.strength[layer];
  return sum;
}

float Knowledge::enemyCostIn(Layer layer) const {
  float sum = 0;
  for (const auto& [id, seen] : sightings_)
    if (seen.layer == layer && world_.frame - seen.frame < kLongMemory) sum += seen.cost;
  return sum;
}

void Knowledge::markSight() {
  if (hasMetal.cells.empty() || markedSpots_ != world_.spots.size()) {
    hasMetal = {world_.map.size, kSightCell};
    for (const Spot& spot : world_.spots) hasMetal[spot.place] = true;
    markedSpots_ = world_.spots.size();
  }
  for (const auto* units : {&own, &allies})
    for (const Unit& unit : *units)
      if (unit.isFinished()) markSightOf(unit);
}

void Knowledge::markSightOf(const Unit& unit) {
  seenAt[unit.place] = world_.frame;
  const float sight = kSureSight * unit.type->sight,
              reach = std::floor(sight / kSightCell + 0.5f) * kSightCell;
  for (float x = -reach; x <= reach; x += kSightCell)
    for (float z = -reach; z <= reach; z += kSightCell)
      if (const int cell = seenAt.indexOf(unit.place + Point{x, z});
          unit.distanceTo(seenAt.centreOf(cell)) < sight)
        seenAt.cells[cell] = world_.frame;
}

void Knowledge::placeEnemyHome() {
  const auto rank = [&](const KnownUnit& enemy) {
    return enemy.is(Role::Factory)     ? 3
           : enemy.type->isCommander() ? 2
                                       : !enemy.type->moves() && enemy.type->id;
  };
  const KnownUnit* best = nullptr;
  for (const KnownUnit& enemy : enemies)
    if (rank(enemy) && (!best || std::pair(rank(enemy), enemy.distanceTo(world_.start)) >
                                     std::pair(rank(*best), best->distanceTo(world_.start))))
      best = &enemy;
  const bool isRefuted = world_.frame - seenAt[enemyHome] < kGlimpse;
  if (best && (rank(*best) == 3 || isRefuted || hasLostEnemy)) enemyHome = best->place;
  if (best) hasLostEnemy &= rank(*best) < 3;
  if (best || !isRefuted) return;

  // Next it is expected where nobody has looked: first where walkers can go, and by metal, and far from us.
  hasLostEnemy = true;
  const KnownUnit* walker =
      nearest(own, world_.start, kAnywhere, [](const Unit& unit) { return unit.type->moves(); });
  std::tuple<int, bool, bool, float> highest{};
  for (int cell = 0; cell < seenAt.count(); ++cell) {
    const Point place = seenAt.centreOf(cell);
    const std::tuple<int, bool, bool, float> merit{
        std::min(world_.frame - seenAt.cells[cell], kLongMemory),
        walker && terrain_.approach(*walker->type, walker->place, place, kProbeStep), hasMetal.cells[cell],
        place.distanceTo(world_.start)};
    if (merit > highest) highest = merit, enemyHome = place;
  }
}

bool Knowledge::isWatched(Point place) const {
  const auto watches = [&](const Unit& unit) {
    return unit.isFinished() && unit.distanceTo(place) < kSureSight * unit.type->sight;
  };
  return std::any_of(own.begin(), own.end(), watches) || std::any_of(allies.begin(), allies.end(), watches);
}

float Knowledge::threatAt(Point place, float margin, Layer layer) const {
  float sum = 0;
  for (const KnownUnit& enemy : enemies)
    if (enemy.strength[layer] > 0 && (enemy.layer != kAir || layer == kAir) &&
        enemy.distanceTo(place) < std::min(enemy.range(layer), kHomeGround) + margin)
      sum += enemy.strength[layer];
  return sum;
}

float Knowledge::supportAt(Point place, float radius, Layer against) const {
  return strengthAround(own, place, radius, against) + alliedSupportAt(place, radius, against);
}

float Knowledge::alliedSupportAt(Point place, float radius, Layer against) const {
  return strengthAround(allies, place, radius, against);
}

float Knowledge::depthOf(Point place) const {
  const float fromHome = place.distanceTo(world_.start);
  return fromHome / std::max(1.0f, fromHome + place.distanceTo(enemyHome));
}

bool Knowledge::isAllysGround(Point place) const {
  return std::any_of(allyHomes.begin(), allyHomes.end(), [&](const auto& home) {
    return place.distanceTo(home.second) < std::min(kAllysGround, place.distanceTo(world_.start));
  });
}

// What an ally leaves unused outside its base is, after a while, better taken than wasted.
bool Knowledge::isAllysMetal(Point spot) const {
  const auto isNearest = [&](const auto& home) {
    return spot.distanceTo(home.second) < std::min(spot.distanceTo(world_.start), spot.distanceTo(enemyHome));
  };
  return isAllysGround(spot) ||
         (world_.frame < kAllysHeadStart && std::any_of(allyHomes.begin(), allyHomes.end(), isNearest));
}

}  // namespace cbr::planner
