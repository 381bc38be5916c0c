#include "scenario.hpp"

#include "shim/roles.hpp"

namespace cbr::planner {
namespace {

constexpr float kTick = float(kPlanInterval) / kSecond;  // seconds
constexpr float kMineIncome = 3, kOtherIncome = 2;       // metal a second

bool canStand(const Map& map, const UnitType& type, Point place) {
  const float depth = -map.heights[place];
  return type.flies() ||
         (map.slopes[place] <= type.maxSlope && depth >= type.minDepth && depth <= type.maxDepth);
}

bool isOnMap(Point place) {
  return place.x >= 0 && place.z >= 0 && place.x <= kMapSide && place.z <= kMapSide;
}

}  // namespace

Scenario::Scenario(const std::string& strategy) {
  world.types = madeUpGame();
  assignRoles(world.types, Commander, "");
  world.map.size = {kMapSide, kMapSide};
  world.map.heights = {world.map.size, 64, 50};
  world.map.slopes = {world.map.size, 64, 0};
  world.map.barred = {world.map.size, 64, 0};
  world.start = kHome;
  for (Point offset : {Point{-150, -150}, {-150, 150}, {-350, 0}, {0, 800}, {1000, -900}})
    world.spots.insert(world.spots.end(), {{kHome + offset}, {kTheirHome - offset}});
  world.strategy.setAll("PLANNED_ECONOMY:1 SQUAD_SHARE:1 " + strategy);
  world.metal = world.energy = {1000, 1000};
  world.draw = [this] { return random() / (random.max() + 1.0); };
  world.canBuild = [this](const UnitType& type, Point place, int) { return isFree(type, place); };
  world.featuresNear = [this](Point place, float radius) {
    std::vector<Feature> near;
    for (const Feature& feature : features)
      if (feature.place.distanceTo(place) < radius) near.push_back(feature);
    return near;
  };
}

Body& Scenario::add(int type, Point place, Team team) {
  Body& body = bodies[++lastId_];
  body.id = lastId_, body.type = &world.types[type], body.place = place, body.team = team;
  body.health = std::max(body.type->health, 1.0f), body.layer = body.type->flies() ? kAir : kSurface;
  return body;
}

void Scenario::addMany(int count, int type, Point place, Team team) {
  for (int index = 0; index < count; ++index)
    add(type, place + Point{float(index % 4), float(index / 4)} * 50, team);
}

Body& Scenario::addBase(Type factory) {
  add(Commander, kHome);
  for (int spot : {0, 2, 4}) add(Mine, world.spots[spot].place);
  addMany(2, Plant, kHome + Point{-300, -400});
  Body& built = add(factory, kHome + Point{150, 0});
  built.facing = 1;
  return built;
}

void Scenario::destroy(int id) {
  if (bodies.at(id).team == kEnemy) world.destroyed.push_back(id);
  bodies.erase(id);
}

void Scenario::forbid(std::initializer_list<Type> types) {
  for (Type type : types) world.types[type].limit = 0;
}

void Scenario::divide(float west, float east, float height) {
  Map& map = world.map;
  for (int cell = 0; cell < map.heights.count(); ++cell)
    if (const float x = map.heights.centreOf(cell).x; x > west && x < east)
      map.heights.cells[cell] = height, map.slopes.cells[cell] = height == kCliff;
}

bool Scenario::isFree(const UnitType& type, Point place) const {
  for (const auto& [id, body] : bodies)
    if (!body.type->moves() && body.distanceTo(place) < (body.type->width + type.width) / 2) return false;
  return isOnMap(place) && canStand(world.map, type, place);
}

void Scenario::look() {
  world.own.clear(), world.allies.clear(), world.enemies.clear(), world.scenery.clear();
  for (auto& [id, body] : bodies) {
    body.orders = body.queue.size();
    body.isLed = body.team == kUs && leads(world.strategy, id, *body.type);
    if (body.team != kEnemy)
      (body.team == kUs ? world.own : body.team == kAlly ? world.allies : world.scenery).push_back(body);
  }
  for (const auto& [id, body] : bodies) {
    if (body.team != kEnemy) continue;
    bool isSeen = seesAll, isOnRadar = false;
    for (const auto* friends : {&world.own, &world.allies}) {
      for (const Unit& unit : *friends) {
        const float distance = unit.isFinished() ? unit.distanceTo(body.place) : kAnywhere;
        isSeen |= distance < unit.type->sight, isOnRadar |= distance < unit.type->radar;
      }
    }
    const Unit dot{id, nullptr, body.place};
    if (isSeen || isOnRadar) world.enemies.push_back(isSeen ? Unit(body) : dot);
  }
}

void Scenario::receive(const Order& order) {
  INFO("frame ", world.frame, ": action ", int(order.action), " on ", order.target, " for ", order.unit);
  REQUIRE(lives(order.unit));
  Body& body = bodies.at(order.unit);
  if (order.action == Action::HoldFire) return void(body.holdsFire = order.target);
  REQUIRE((body.isLed && body.isFinished()));
  REQUIRE(std::isfinite(order.place.x + order.place.z));
  const auto& builds = body.type->builds;
  const bool makes = order.action == Action::Build || order.action == Action::Produce;
  if (makes) REQUIRE(std::count(builds.begin(), builds.end(), order.target) > 0);
  if (makes) REQUIRE(!world.types[order.target].isDisabled());
  if (body.type->moves() && (order.action == Action::Move || order.action == Action::Build))
    REQUIRE(isOnMap(order.place));
  const bool isAtScenery = lives(order.target) && bodies.at(order.target).team == kScenery;
  if ((order.action == Action::Attack && !isAtScenery) || order.action == Action::ManualFire)
    REQUIRE(std::any_of(world.enemies.begin(), world.enemies.end(),
                        [&](const Unit& enemy) { return enemy.id == order.target; }));
  log.push_back(order);
  if (makes && order.target == refusedType) return;
  if (order.action != Action::Produce) body.queue.clear(), body.product = 0;
  body.queue.push_back(order);
}

// Only features and scenery stand in the way, since these units cannot walk round a building.
bool Scenario::isBlocked(const Body& body, Point place) const {
  const auto isAt = [&](Point centre, float radius) {
    return place.distanceTo(centre) < radius + body.type->width / 2 &&
           place.distanceTo(centre) < body.distanceTo(centre);
  };
  return !body.type->flies() &&
         (std::any_of(features.begin(), features.end(),
                      [&](const Feature& each) { return each.blocks && isAt(each.place, each.radius); }) ||
          std::any_of(world.scenery.begin(), world.scenery.end(),
                      [&](const Unit& each) { return isAt(each.place, each.type->width / 2); }));
}

void Scenario::hit(const Body& body, Body& target) {
  for (const Weapon& weapon : body.type->weapons)
    if (!target.isImmune) target.health -= weapon.rate * kTick * damageOf(weapon, *target.type, target.layer);
}

// One that has an order to attack has fired already. All fire before any dies.
void Scenario::battle() {
  for (auto& [id, body] : bodies) {
    if (!body.isFinished() || body.team == kScenery) continue;
    Body* target = nullptr;
    for (auto& [otherId, other] : bodies)
      if (other.team != kScenery && (other.team == kEnemy) != (body.team == kEnemy) &&
          body.type->against[other.layer].damage > 0 &&
          (!target || body.distanceTo(other.place) < body.distanceTo(target->place)))
        target = &other;
    const float distance = target ? body.distanceTo(target->place) : kAnywhere;
    const bool isInRange = target && distance <= body.type->against[target->layer].range;
    const bool hasFired = !body.queue.empty() && body.queue[0].action == Action::Attack;
    if (isBattle && isInRange && !hasFired && !body.holdsFire) hit(body, *target);
    if (body.march && !(isBattle && isInRange))
      walk(body, isBattle && distance < body.type->sight ? target->place : *body.march, 1);
    if (world.map.heights[body.place] < 0 && !body.type->flies())
      body.health -= world.map.waterDamage * kTick;
  }
  std::vector<int> dead;
  for (const auto& [id, body] : bodies)
    if (body.health <= 0) dead.push_back(id);
  for (int id : dead) destroy(id);
}

bool Scenario::walk(Body& body, Point goal, float reach) {
  const float distance = body.distanceTo(goal);
  if (distance <= reach) return true;
  const Point step = towards(body.place, goal, std::min(distance, body.type->speed * kTick)) - body.place;
  for (float turn : {0.0f, 0.6f, -0.6f, 1.2f, -1.2f}) {
    const Point next = body.place + step * std::cos(turn) + Point{step.z, -step.x} * std::sin(turn);
    if (body.isPinned || !body.type->moves() || !canStand(world.map, *body.type, next)) break;
    if (isBlocked(body, next)) continue;
    body.place = next;
    break;
  }
  return false;
}

bool Scenario::work(const Body& builder, Body& site) {
  if (site.isFinished()) return true;
  const UnitType& type = *site.type;
  const float share = builder.type->buildPower * kTick / std::max(type.buildTime, 1.0f);
  const float metal = share * type.metal, energy = share * type.energy;
  world.metal.demand += metal / kTick, world.energy.demand += energy / kTick;
  const float paid = std::min({supply_, std::max(world.metal.stock, 0.0f) / (metal + 1e-3f),
                               std::max(world.energy.stock, 0.0f) / (energy + 1e-3f)});
  world.metal.stock -= paid * metal, world.energy.stock -= paid * energy;
  site.progress = std::min(site.progress + paid * share, 1.0f);
  if (site.isFinished()) world.metal.storage += type.metalStorage, world.energy.storage += type.energyStorage;
  return site.isFinished();
}

bool Scenario::carryOut(Body& body, const Order& order) {
  Body* target = lives(order.target) ? &bodies.at(order.target) : nullptr;
  const float reach = body.type->buildRange;
  switch (order.action) {
    case Action::Move:
      return walk(body, order.place, 1);
    case Action::Attack:
    case Action::ManualFire:
      if (!target || !walk(body, target->place, body.type->against[target->layer].range)) return !target;
      hit(body, *target);
      if (order.action == Action::ManualFire) target->health = 0;
      return false;
    case Action::Build:
    case Action::Produce:
      if (!body.product) {
        if (!walk(body, order.place, reach)) return false;
        if (order.action == Action::Build && !isFree(world.types[order.target], order.place)) return true;
        Body& site = add(order.target, order.place);
        site.progress = 0, site.facing = order.facing, body.product = site.id;
      }
      return !lives(body.product) || work(body, bodies.at(body.product));
    case Action::Repair:
      if (!target || !walk(body, target->place, reach)) return !target;
      target->health = std::max(target->type->health, 1.0f);
      return work(body, *target);
    case Action::Guard:
      if (target && walk(body, target->place, reach) && lives(target->product))
        work(body, bodies.at(target->product));
      return !target;
    case Action::ReclaimUnit:
      if (target && walk(body, target->place, reach) && (target->health -= 100) <= 0) destroy(target->id);
      return !lives(order.target);
    case Action::ReclaimFeature:
    case Action::AttackGround:
      if (!walk(body, order.place, reach)) return false;
      features.erase(std::remove_if(features.begin(), features.end(),
                                    [&](const Feature& each) { return each.id == order.target; }),
                     features.end());
      return order.action == Action::ReclaimFeature;  // fire at the ground never ends
    case Action::Load:
      if (!target || !walk(body, target->place, 1)) return !target;
      target->carrier = body.id, target->layer = kAir;
      return true;
    case Action::Unload:
      if (!walk(body, order.place, 1)) return false;
      for (auto& [id, other] : bodies)
        if (other.carrier == body.id) other.carrier = 0, other.layer = kSurface, other.place = body.place;
      return true;
    case Action::Switch:
      body.isOn = order.target;
      return true;
    default:
      return true;
  }
}

void Scenario::step() {
  world.frame += kPlanInterval;
  look();
  if (!planner_) planner_.emplace(world);
  const Plan plan = planner_->plan();
  for (const Order& order : plan.orders) receive(order);
  gifts.insert(gifts.end(), plan.gifts.begin(), plan.gifts.end());
  if (!plan.chat.empty()) chat.push_back(plan.chat);
  world.destroyed.clear(), world.mark.reset();

  supply_ = 1;
  for (const Resource& each : {world.metal, world.energy})
    if (each.demand > 0) supply_ = std::clamp(each.stock / (each.demand * kTick), 0.0f, supply_);
  world.metal.income = kOtherIncome, world.energy.income = world.metal.demand = world.energy.demand = 0;
  for (auto& [id, body] : bodies) {
    if (body.team != kUs || !body.isFinished()) continue;
    world.metal.income += kMineIncome * body.type->extraction;
    world.energy.income += std::max(body.type->power, 0.0f);
    if (const float use = body.type->conversion; use > 0 && body.isOn && world.energy.stock > use)
      world.energy.demand += use, world.energy.stock -= use * kTick, world.metal.income += 1;
    if (lives(body.carrier))
      body.place = bodies.at(body.carrier).place;
    else if (!body.queue.empty() && carryOut(body, body.queue.front()))
      body.queue.erase(body.queue.begin()), body.product = 0;
  }
  battle();
  for (Resource* resource : {&world.metal, &world.energy})
    resource->stock = std::min(resource->stock + resource->income * kTick, resource->storage);
}

void Scenario::run(float seconds) {
  within(seconds, [] { return false; });
}

bool Scenario::within(float seconds, const std::function<bool()>& happens) {
  for (; seconds > 0; seconds -= kTick)
    if (step(); happens()) return true;
  return false;
}

bool Scenario::begins(Type type, float seconds) {
  const int before = count(type);
  return within(seconds, [&] { return count(type) > before; });
}

std::vector<Body*> Scenario::ours(Type type) {
  std::vector<Body*> found;
  for (auto& [id, body] : bodies)
    if (body.team == kUs && body.type->id == type) found.push_back(&body);
  return found;
}

int Scenario::fighters() const {
  return std::count_if(world.own.begin(), world.own.end(),
                       [](const Unit& unit) { return unit.isFinished() && unit.type->isCombat(); });
}

int Scenario::ordersTo(Action action, int unit, int target) const {
  return std::count_if(log.begin(), log.end(), [&](const Order& order) {
    return order.action == action && (!unit || order.unit == unit) && (!target || order.target == target);
  });
}

}  // namespace cbr::planner
