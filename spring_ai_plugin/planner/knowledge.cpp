#include "planner/knowledge.hpp"

#include <set>

namespace cbr::planner {
namespace {

UnitType typicalOf(const Catalogue& types) {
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

// Where the lobby shows none, starts lie opposite each other, and beside metal.
Point expectedEnemyHome(const World& world) {
  const Point opposite = world.map.size - homeOfSide(world);
  Point best = opposite;
  float least = kAnywhere;
  const auto weigh = [&](Point place) {
    if (place.distanceTo(opposite) < least) best = place, least = place.distanceTo(opposite);
  };
  for (Point start : world.enemyStarts) weigh(start);
  for (const Spot& spot : world.spots)
    if (world.enemyStarts.empty() && spot.place.distanceTo(opposite) < spot.place.distanceTo(world.start))
      weigh(spot.place);
  return best;
}

}  // namespace

Knowledge::Knowledge(const World& world, const Terrain& terrain, const Paths& paths)
    : own(world.map.size),
      enemies(world.map.size),
      buildings(world.map.size),
      allies(world.map.size),
      enemyHome(expectedEnemyHome(world)),
      seenAt(world.map.size, kSightCell, -kLongMemory),
      world_(world),
      terrain_(terrain),
      paths_(paths),
      unknownFighter_(typicalOf(world.types)),
      depths_(world.map.size, paths.cells.side) {
  unknownBuilding_.metal = unknownFighter_.metal;
  unknownBuilding_.health = unknownFighter_.health;
  for (Unit twin : world.own) {
    twin.health *= kHomeAdvantage;
    if (world.beganAlike && twin.type->isCombat())
      sightings_[-1 - twin.id] = {judged(twin, own), twin.layer, 0};
  }
}

void Knowledge::update() {
  std::vector<KnownUnit> now, standing;
  now.reserve(world_.own.size());
  for (const Unit& unit : world_.own) {
    KnownUnit& known = now.emplace_back(judged(unit, own));
    if (known.hurtAt == world_.frame && !unit.type->isOfArmy()) raidedAt = world_.frame;
    // One that crosses a seabed must come ashore to fight, so it fears what waits there.
    if (unit.layer == kUnderwater && unit.type->isCombat() && unit.type->motion != Motion::Ship)
      known.layer = kSurface;
  }
  std::copy_if(now.begin(), now.end(), std::back_inserter(standing),
               [](const Unit& unit) { return !unit.type->moves(); });
  own.assign(std::move(now)), buildings.assign(std::move(standing));
  if (world_.playsAsTeam) followAllies();
  markSight();
  rememberEnemies();
  sumSightings();
  placeEnemyHome();
  measureDepths();
  for (Grid<float>& grid : threats_) grid.cells.clear();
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
  allies.assign(std::move(now)), allyHomes = std::move(homes);
}

// A person can tell a dot's speed only by watching it, and even a building's dot wanders.
void Knowledge::guessKind(KnownUnit& dot, const KnownUnit* earlier) const {
  dot.type = earlier ? earlier->type : &unknownBuilding_, dot.layer = earlier ? earlier->layer : kSurface;
  if (!earlier || (dot.type != &unknownBuilding_ && dot.type != &unknownFighter_)) return;
  const float seconds = float(world_.frame - earlier->trailAt) / kSecond;
  if (seconds < kDotWatch) {
    dot.trail = earlier->trail, dot.trailAt = earlier->trailAt;
  } else if (const float speed = dot.distanceTo(earlier->trail) / seconds; speed > kDotWander) {
    dot.type = &unknownFighter_, dot.layer = speed > kAircraftSpeed ? kAir : kSurface;
  }
}

KnownUnit Knowledge::judged(const Unit& unit, const Units& before) const {
  KnownUnit known{unit};
  known.trail = unit.place, known.trailAt = world_.frame;
  const KnownUnit* earlier = before.withId(unit.id);
  if (!known.type) guessKind(known, earlier);
  if (earlier && earlier->type != known.type) earlier = nullptr;
  if (known.health <= 0) known.health = earlier ? earlier->health : known.type->health;
  known.seenAt = world_.frame;
  known.firstSeenAt = earlier ? earlier->firstSeenAt : world_.frame;
  if (earlier) known.hurtAt = known.health < earlier->health ? world_.frame : earlier->hurtAt;
  for (int layer = 0; layer < kLayerCount && known.isFinished(); ++layer)
    known.strength[layer] = strengthOf(*known.type, known.health, Layer(layer));
  return known;
}

void Knowledge::rememberEnemies() {
  std::vector<KnownUnit> now, lost;
  for (const Unit& enemy : world_.enemies) noteKind(now.emplace_back(judged(enemy, enemies)));
  std::set<int> gone(world_.destroyed.begin(), world_.destroyed.end());
  for (const Unit& harmless : world_.scenery) gone.insert(harmless.id);
  for (int id : gone) sightings_.erase(id);
  auto present = now.begin();
  for (const KnownUnit& enemy : enemies) {
    while (present != now.end() && present->id < enemy.id) ++present;
    if ((present != now.end() && present->id == enemy.id) || gone.count(enemy.id)) continue;
    const int age = world_.frame - enemy.seenAt;
    const bool moves = enemy.type->moves();
    const bool isStale =
        (moves || enemy.type == &unknownBuilding_) && !enemy.type->isCommander() && age > kMemory;
    if (!isStale && !(age > (moves ? kGlimpse : 0) && isWatched(enemy.place))) lost.push_back(enemy);
  }
  std::vector<KnownUnit> all;
  std::merge(now.begin(), now.end(), lost.begin(), lost.end(), std::back_inserter(all),
             [](const Unit& a, const Unit& b) { return a.id < b.id; });
  enemies.assign(std::move(all));
}

void Knowledge::noteKind(const KnownUnit& enemy) {
  const UnitType& type = *enemy.type;
  if (type.role == Role::Factory || type.isCommander())
    sightings_.erase(sightings_.begin(), sightings_.lower_bound(0));
  if (type.role == Role::Factory) {
    int fighters = 0, aircraft = 0;
    float cost = 0;
    for (int id : type.builds) {
      const UnitType& product = world_.types[id];
      fighters += product.isCombat();
      if (product.isCombat() && product.flies()) ++aircraft, cost += product.cost();
    }
    if (2 * aircraft > fighters) sightings_[enemy.id] = {enemy, kAir, cost / aircraft};
  } else if (type.isCombat() || (hasLostEnemy && enemy.strength[kSurface] > 0)) {
    // What hides under water is worth an answer only once nothing else is left.
    const bool needsAnswer =
        enemy.strength[kAfloat] > 0 && &type != &unknownFighter_ && (type.flies() || hasLostEnemy);
    sightings_[enemy.id] = {enemy, type.flies() ? kAir : enemy.layer, needsAnswer * type.cost()};
  }
}

void Knowledge::sumSightings() {
  hidden_ = {}, enemyCosts_ = {};
  for (auto entry = sightings_.begin(); entry != sightings_.end();) {
    const auto& [unit, layer, cost] = entry->second;
    const int age = world_.frame - unit.seenAt;
    enemyCosts_[layer] += cost;
    for (Layer target : {kSurface, kAir})
      if (age < kLongMemory / 2 && unit.threatens(target) && (layer == kAir || !enemies.withId(unit.id)))
        hidden_[target].force.add(unit), hidden_[target].strength += unit.strength[target];
    entry = age < kLongMemory ? std::next(entry) : sightings_.erase(entry);
  }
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

  for (Point start : world_.enemyStarts)
    if (seenAt[start] < 0) return void(enemyHome = start);

  // Next it is expected where nobody has looked: first where walkers can go, and by metal, and far from us.
  hasLostEnemy = true;
  const KnownUnit* walker =
      own.nearest(world_.start, kAnywhere, [](const Unit& unit) { return unit.type->moves(); });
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

// While the enemy is sought, the guess at its home changes too often to plan by.
void Knowledge::measureDepths() {
  if (hasLostEnemy && depthsFor_ >= 0) return;
  if (std::exchange(depthsFor_, depths_.indexOf(enemyHome)) == depths_.indexOf(enemyHome)) return;
  for (int cell = 0; cell < depths_.count(); ++cell) {
    const auto from = [&](Point home) {
      return paths_.length(unknownFighter_, home, depths_.centreOf(cell));
    };
    depths_.cells[cell] = from(world_.start) / std::max(1.0f, from(world_.start) + from(enemyHome));
  }
}

bool Knowledge::isWatched(Point place) const {
  const auto watches = [&](const Unit& unit) {
    return unit.isFinished() && unit.distanceTo(place) < kSureSight * unit.type->sight;
  };
  return own.nearest(place, kLongestWatch, watches) || allies.nearest(place, kLongestWatch, watches);
}

const Grid<float>& Knowledge::threat(Layer layer) const {
  Grid<float>& grid = threats_[layer];
  if (!grid.cells.empty()) return grid;
  grid = {world_.map.size, paths_.cells.side};
  for (const KnownUnit& enemy : enemies) {
    if (!enemy.threatens(layer)) continue;
    const float reach = enemy.dangerRange(layer) + (enemy.type->moves() ? kMovingMargin : kStandingMargin);
    grid.forEachAround(enemy.place, reach, [&](int cell) {
      const Point way = grid.centreOf(cell) - enemy.place;
      if (way.dot(way) < reach * reach) grid.cells[cell] += enemy.strength[layer];
    });
  }
  return grid;
}

Force Knowledge::enemiesAround(Point place, float margin, Layer layer) const {
  Force force;
  enemies.forEachWithin(place, kLongestReach + margin, [&](const KnownUnit& enemy) {
    // A tower cannot come to help.
    const float reach = enemy.dangerRange(layer) + (enemy.type->moves() ? margin : margin / 2);
    if (enemy.threatens(layer) && enemy.distanceTo(place) < reach) force.add(enemy);
  });
  return force;
}

Force Knowledge::friendsAround(Point place, float radius, bool withOwnArmy) const {
  Force force;
  for (const Units* units : {&own, &allies})
    units->forEachWithin(place, kLongestReach, [&](const KnownUnit& unit) {
      const float reach =
          unit.type->isCombat() ? radius * (withOwnArmy || units == &allies) : unit.range(kSurface);
      if (unit.distanceTo(place) < reach) force.add(unit);
    });
  return force;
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
