// Gives each planned builder the most pressing job that it can do.
#include "host/steering/army.hpp"
#include "host/steering/budget.hpp"
#include "host/steering/control.hpp"
#include "host/steering/sites.hpp"
#include "host/steering/worth.hpp"

namespace cbr {
namespace {

constexpr float kDangerMargin = 180, kFlightStep = 350, kNearby = 450;  // elmos
constexpr float kShortWalk = 8, kReclaimWalk = 40;                      // seconds
constexpr float kLeastWreck = 15;                                       // metal
constexpr float kWorthRepairing = 0.7f;
constexpr float kMineDeposit = 0.8f;  // of a mine's energy, in store before it is begun
constexpr float kStalled = 0.1f;      // of the energy storage
constexpr int kUsualOpeningMines = 3, kOpeningPlants = 2, kAssistantsPerFactory = 2;

AAIConstructor& aaiConstructorOf(const Unit& builder) {
  return *team.ai->UnitTable()->units[builder.id].cons;
}

// Tells AAI that the builder has left its job.
void release(const Unit& builder) {
  AAIConstructor& constructor = aaiConstructorOf(builder);
  if (constructor.IsHeadingToBuildsite()) return constructor.ConstructionFailed();
  if (constructor.build_task) constructor.build_task->m_constructor.Invalidate();
  if (constructor.m_assistUnitId.IsValid())
    team.ai->UnitTable()->GetUnit(constructor.m_assistUnitId).cons->RemoveAssitant(builder.id);
  constructor.m_assistUnitId.Invalidate();
  constructor.ConstructionFinished();
}

template <class Units, class Wanted>
const Unit* nearest(const Units& units, const float3& place, float farthest, Wanted wanted) {
  const Unit* found = nullptr;
  for (const Unit& unit : units)
    if (unit.distanceTo(place) < farthest && wanted(unit)) found = &unit, farthest = unit.distanceTo(place);
  return found;
}

const Unit* nearestFactory(const float3& place) {
  return nearest(field.own, place, mapDiagonal(),
                 [](const Unit& unit) { return unit.type->role == "factory"; });
}

bool facesDanger(const Unit& builder) {
  const float threat = field.threatAt(builder.place, kDangerMargin);
  if (threat == 0) return false;
  const Unit* enemy = nullptr;
  for (const auto& [id, known] : field.enemies)
    if (known.strength > 0 && known.type->motion != "air" && field.frame - known.seenAt < 3 * kSecond &&
        (!enemy || known.distanceTo(builder.place) < enemy->distanceTo(builder.place)))
      enemy = &known;
  if (!enemy || enemy->distanceTo(builder.place) > weaponsOf(*enemy->type).range + kDangerMargin)
    return false;

  const Weapons& weapons = weaponsOf(*builder.type);
  const float distance = enemy->distanceTo(builder.place);
  const bool isSafe = threat < field.supportAt(builder.place, kNearby) * (builder.strength > 0 ? 0.8f : 0.5f);
  if (distance < weapons.manualRange && budget.energy > weapons.manualCost && field.isInView(*enemy) &&
      !enemy->type->isStartUnit) {
    release(builder);
    orderOn(builder.id, CMD_MANUALFIRE, enemy->id);
  } else if (!isSafe) {
    release(builder);
    const float3 away = towards(builder.place, enemy->place, -kFlightStep);
    orderAt(builder.id, CMD_MOVE,
            towards(away, team.start, std::min(kFlightStep / 2, away.distance2D(team.start))));
  } else if (distance < weapons.range && field.isInView(*enemy) && !enemy->type->isStartUnit) {
    release(builder);
    orderOn(builder.id, CMD_ATTACK, enemy->id);
  } else {
    return false;
  }
  return true;
}

bool buildAt(const Unit& builder, const UnitType& building, const float3& site) {
  release(builder);
  const OwnOrders own;
  if (building.role == "factory") team.ai->BuildTable()->ConstructorRequested(building.id);
  aaiConstructorOf(builder).GiveConstructionOrder(building.id, site);
  return true;
}

bool build(const Unit& builder, const char* role, const float3& place) {
  const UnitType* building = budget.allowsBuilding(role) ? bestBuilding(*builder.type, role) : nullptr;
  const auto site = building ? siteNear(builder, *building, place) : std::nullopt;
  return site && buildAt(builder, *building, *site);
}

bool buildMine(const Unit& builder, float farthest) {
  const UnitType* mine = bestBuilding(*builder.type, "extractor");
  if (!mine || !budget.allowsBuilding("extractor")) return false;
  if (AAIMap::s_isMetalMap) return budget.metalShare < 0.5f && build(builder, "extractor", builder.place);
  Spot* spot = freeSpotFor(builder, *mine, farthest);
  if (!spot) return false;
  spot->triedAt = field.frame;
  spot->metal->occupied = true;
  return buildAt(builder, *mine, spot->metal->pos);
}

float reclaimRadius(const Unit& builder) {
  return team.strategy[RECLAIM_REACH] * kReclaimWalk * builder.type->speed;
}

bool reclaim(const Unit& builder, float farthest) {
  const Engine& engine = team.engine;
  if (budget.metalShare > 0.8f || farthest <= 0 ||
      !engine->UnitDef_isAbleToReclaim(engine.id, builder.type->id))
    return false;
  std::vector<int> features(512);
  float3 centre = builder.place;
  features.resize(engine->getFeaturesIn(engine.id, &centre.x, farthest, features.data(), features.size()));
  std::sort(features.begin(), features.end());
  int best = -1;
  float highest = 0;
  for (int feature : features) {
    const int kind = engine->Feature_getDef(engine.id, feature);
    if (kind < 0 || !engine->FeatureDef_isReclaimable(engine.id, kind)) continue;
    const float metal = engine->FeatureDef_getContainedResource(engine.id, kind, engine.metal());
    float3 place;
    engine->Feature_getPosition(engine.id, feature, &place.x);
    const float gain = metal / (builder.distanceTo(place) + kDangerMargin);
    if (metal >= kLeastWreck && gain > highest && field.depthOf(place) <= team.strategy[BUILDER_REACH] &&
        field.threatAt(place, kDangerMargin) == 0 && canReach(builder, place))
      best = feature, highest = gain;
  }
  // The engine tells a feature from a unit by an id above the limit on units.
  if (best >= 0) orderOn(builder.id, CMD_RECLAIM, best + engine->Unit_getMax(engine.id));
  return best >= 0;
}

template <class Wanted>
bool repair(const Unit& builder, float farthest, Wanted wanted) {
  const Unit* patient = nearest(field.own, builder.place, farthest,
                                [&](const Unit& unit) { return unit.id != builder.id && wanted(unit); });
  if (patient) orderOn(builder.id, CMD_REPAIR, patient->id);
  return patient;
}

bool isSite(const Unit& unit) { return !unit.isFinished && unit.type->speed == 0; }

bool isAbandoned(const Unit& unit) {
  return isSite(unit) && field.threatAt(unit.place, kDangerMargin) == 0 &&
         std::none_of(field.own.begin(), field.own.end(), [&](const Unit& other) {
           const AAIConstructor* constructor = team.ai->UnitTable()->units[other.id].cons;
           return constructor && constructor->m_constructedUnitId.id == unit.id;
         });
}

bool open(const Unit& builder) {
  const size_t mines =
      team.strategy.isNeutral(OPENING_MINES) ? kUsualOpeningMines : team.strategy[OPENING_MINES];
  const UnitType* mine = bestBuilding(*builder.type, "extractor");
  const bool hasEnergy = !mine || budget.energy > mine->energy * kMineDeposit;
  if (planned("extractor").size() < mines && hasEnergy &&
      buildMine(builder, kShortWalk * builder.type->speed + kDangerMargin))
    return true;
  const bool isPowered = planned("power").size() >= kOpeningPlants && hasEnergy;
  return (!isPowered && budget.needsPower() && build(builder, "power", builder.place)) ||
         build(builder, "factory", builder.place);
}

bool isNear(const Unit& builder, const char* role, float distance) {
  return nearest(field.own, builder.place, distance,
                 [&](const Unit& unit) { return unit.type->role == role; });
}

bool guardMine(const Unit& builder) {
  return team.strategy.isNeutral(BASE_BUDGET) && budget.needsTower() &&
         isNear(builder, "extractor", kDangerMargin) && !isNear(builder, "defence", kNearby) &&
         !isNear(builder, "factory", kNearby) && build(builder, "defence", builder.place);
}

bool addBuildPower(const Unit& builder, const float3& home) {
  const bool wantsAssistant = field.count("assistant") < kAssistantsPerFactory * field.count("factory");
  return budget.needsBuildPower() &&
         ((wantsAssistant && build(builder, "assistant", home)) || build(builder, "factory", home));
}

// An army that a budget holds back cannot protect the start unit by itself.
bool fortify(const Unit& builder, const float3& home) {
  return !team.strategy.isNeutral(BASE_BUDGET) && budget.needsTower() &&
         build(builder, "defence", towards(home, field.enemyHome, kDangerMargin));
}

bool isDamaged(const Unit& unit) {
  return unit.isFinished && unit.health < kWorthRepairing * unit.type->health;
}

// The start unit has the most build power, and its death ends the match, so it stays by the factory.
bool workAtHome(const Unit& builder, const float3& home) {
  if (builder.distanceTo(home) > kNearby) return budget.needsPower() && build(builder, "power", home);
  const float walk = kShortWalk * builder.type->speed;
  return (budget.needsPower() && build(builder, "power", builder.place)) || fortify(builder, home) ||
         buildMine(builder, walk) || addBuildPower(builder, home) ||
         reclaim(builder, std::min(walk, reclaimRadius(builder))) || repair(builder, walk, isDamaged) ||
         repair(builder, walk, isSite);
}

bool workAbroad(const Unit& builder, const float3& home) {
  const bool needsPower = budget.needsPower();
  return (needsPower && budget.energyShare < kStalled && build(builder, "power", builder.place)) ||
         guardMine(builder) || reclaim(builder, std::min(kNearby, reclaimRadius(builder))) ||
         buildMine(builder, mapDiagonal()) || (needsPower && build(builder, "power", builder.place)) ||
         addBuildPower(builder, home) ||
         (planned("radar").empty() && build(builder, "radar", builder.place)) ||
         reclaim(builder, reclaimRadius(builder)) || repair(builder, kNearby, isDamaged) ||
         (budget.needsTower() && build(builder, "defence", towards(home, field.enemyHome, kFlightStep))) ||
         repair(builder, kNearby, isSite);
}

void employ(const Unit& builder) {
  if (repair(builder, kNearby, isAbandoned) || (planned("factory").empty() && open(builder))) return;
  const Unit* factory = nearestFactory(builder.place);
  const float3 home = factory ? factory->place : team.start;
  const bool hasWork =
      builder.type->isStartUnit && factory ? workAtHome(builder, home) : workAbroad(builder, home);
  if (hasWork || !factory) return;
  if (const auto outside = wayOut(builder, *factory))
    orderAt(builder.id, CMD_MOVE, *outside);
  else
    orderOn(builder.id, CMD_GUARD, factory->id);
}

}  // namespace

void steerBuilders() {
  for (const Unit& builder : field.own) {
    if (!isPlannedBuilder(builder.id) || !team.ai->UnitTable()->units[builder.id].cons ||
        facesDanger(builder))
      continue;
    if (!aaiConstructorOf(builder).IsAvailableForConstruction() && hasOrders(builder.id)) continue;
    release(builder);
    employ(builder);
  }
}

}  // namespace cbr
