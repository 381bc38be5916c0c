// Shows the planner the engine's world, and carries out its orders in a way that AAI can follow.
#include "host/steering/army.hpp"
#include "host/steering/control.hpp"
#include "host/wrap.hpp"
#include "planner/planner.hpp"

namespace cbr {
namespace {

using planner::Action, planner::Point, planner::Resource, planner::Type, planner::Unit, planner::Weapons,
    planner::Wreck;

constexpr float kShortestReload = 1 / 30.0f, kBombingRun = 20;  // seconds

int groundCategories() {
  int categories = 0;
  for (const UnitType& type : *team.catalogue)
    if (type.isStartUnit) categories |= team.engine->UnitDef_getCategory(team.engine.id, type.id);
  return categories;
}

Weapons readWeapons(int type) {
  const Engine& engine = team.engine;
  static const int ground = groundCategories();
  Weapons found;
  for (int mount = 0; mount < engine->UnitDef_getWeaponMounts(engine.id, type); ++mount) {
    const int weapon = engine->UnitDef_WeaponMount_getWeaponDef(engine.id, type, mount);
    const float range = engine->WeaponDef_getRange(engine.id, weapon);
    float damage = 0;
    engine->WeaponDef_Damage_getTypes(engine.id, weapon, &damage, 1);
    if (engine->WeaponDef_isManualFire(engine.id, weapon)) {
      found.manualRange = range;
      found.manualCost = engine->WeaponDef_getCost(engine.id, weapon, engine.energy());
    } else if (damage > 1 && !engine->WeaponDef_isParalyzer(engine.id, weapon) &&
               !engine->WeaponDef_isWaterWeapon(engine.id, weapon) &&
               !engine->WeaponDef_isStockpileable(engine.id, weapon) &&
               (engine->UnitDef_WeaponMount_getOnlyTargetCategory(engine.id, type, mount) & ground)) {
      // The pulses of a beam share its damage.
      const std::string kind = text(engine->WeaponDef_getType(engine.id, weapon));
      const int shots = (kind == "BeamLaser" ? 1 : engine->WeaponDef_getSalvoSize(engine.id, weapon)) *
                        engine->WeaponDef_getProjectilesPerShot(engine.id, weapon);
      const float pause = kind == "AircraftBomb" ? kBombingRun : kShortestReload;
      found.damage += damage * shots / std::max(engine->WeaponDef_getReload(engine.id, weapon), pause);
      found.range = std::max(found.range, range);
    }
  }
  return found;
}

float powerOf(const UnitType& type) {
  const Engine& engine = team.engine;
  const int ai = engine.id, energy = engine.energy();
  const float wind = (engine->Map_getMinWind(ai) + engine->Map_getMaxWind(ai)) / 2;
  return engine->UnitDef_getResourceMake(ai, type.id, energy) -
         engine->UnitDef_getUpkeep(ai, type.id, energy) +
         std::min(wind, engine->UnitDef_getWindResourceGenerator(ai, type.id, energy));
}

bool isPlanned() { return team.chance(team.strategy[PLANNED_ECONOMY]); }

Point pointOf(const float3& place) { return {place.x, place.z}; }
float3 onGround(const Point& place) {
  return {place.x, team.ai->GetAICallback()->GetElevation(place.x, place.z), place.z};
}
AAIConstructor* constructorOf(int unit) { return team.ai->UnitTable()->units[unit].cons; }

struct EngineWorld : planner::World {
  const Engine& engine = team.engine;
  IAICallback* view = team.ai->GetAICallback();

  EngineWorld() {
    types.resize(team.catalogue->size());
    for (size_t id = 1; id < types.size(); ++id) {
      const UnitFootprint& footprint = AAI::s_buildTree.GetFootprint(id);
      types[id] = {
          team.type(id),
          readWeapons(id),
          AAI::s_buildTree.GetTotalCost(id),
          powerOf(team.type(id)),
          footprint.xSize,
          footprint.ySize,
          AAI::s_buildTree.GetMovementType(id).IsStaticLand() && !engine->UnitDef_isNeedGeo(engine.id, id),
          engine->UnitDef_isAbleToReclaim(engine.id, id)};
    }
    start = pointOf(team.start), size = {float(AAIMap::xSize), float(AAIMap::ySize)},
    diagonal = mapDiagonal();
    isAllMetal = AAIMap::s_isMetalMap;
    for (AAIMetalSpot& spot : AAIMap::metal_spots)
      spots.push_back(pointOf(spot.pos)), metalSpots.push_back(&spot);
  }

  void look() {
    strategy = team.strategy, frame = team.frame();
    metal = {view->GetMetal(), view->GetMetalStorage(), view->GetMetalIncome(), view->GetMetalUsage()};
    energy = {view->GetEnergy(), view->GetEnergyStorage(), view->GetEnergyIncome(), view->GetEnergyUsage()};
    const auto add = [&](std::vector<Unit>& units, int id, int kind) {
      if (kind > 0)
        units.push_back({id, &type(kind), pointOf(view->GetUnitPos(id)),
                         engine->Unit_getHealth(engine.id, id), !view->UnitBeingBuilt(id)});
    };
    own.clear(), enemies.clear();
    for (int id : engine.units(engine->getTeamUnits)) add(own, id, team.ai->UnitTable()->units[id].def_id);
    // The engine tells the type of a dot on the radar only if the team has seen that unit.
    for (int id : engine.units(engine->getEnemyUnitsInRadarAndLos))
      add(enemies, id, engine->Unit_getDef(engine.id, id));
  }

  double draw() override { return team.draw(); }
  int maxScouts() const override { return cfg->MAX_SCOUTS; }
  bool mayLaunch() const override { return cbr::mayLaunch(); }
  bool isTimeToAttack() const override { return cbr::isTimeToAttack(); }
  bool armyIsFull() const override { return cbr::armyIsFull(); }
  bool isAvailable(const Type& type) const override {
    return !type.isDisabled && AAI::s_buildTree.GetUnitCategory(type.id).IsValid() &&
           stockOf(type.id).active + stockOf(type.id).underConstruction <
               team.engine->UnitDef_getMaxThisUnit(team.engine.id, type.id);
  }

  bool canReach(const Unit& unit, const Point& place) const override {
    return !AAI::s_buildTree.GetMovementType(unit.type->id).CannotMoveToOtherContinents() ||
           AAIMap::GetContinentID(float3(place.x, 0, place.z)) ==
               team.ai->Map()->DetermineSmartContinentID(view->GetUnitPos(unit.id),
                                                         AAI::s_buildTree.GetMovementType(unit.type->id));
  }

  double shareRankOf(int unit) const override { return cbr::shareRankOf(unit); }
  bool isPlannedBuilder(int unit) const override {
    return cbr::isPlannedBuilder(unit) && constructorOf(unit);
  }
  bool isInSquad(int unit) const override { return cbr::isInSquad(unit); }
  bool isBusy(int builder) const override {
    return !constructorOf(builder)->IsAvailableForConstruction() && hasOrders(builder);
  }
  bool awaitsProduct(int factory) const override {
    const AAIConstructor* it = constructorOf(factory);
    return it && it->m_buildqueue.IsValid() && !it->m_activity.IsConstructing();
  }
  bool hasQueue(int factory) const override { return constructorOf(factory)->m_buildqueue.GetLength() > 0; }
  bool isWorkedOn(int site) const override {
    return std::any_of(own.begin(), own.end(), [&](const Unit& unit) {
      return constructorOf(unit.id) && constructorOf(unit.id)->m_constructedUnitId.id == site;
    });
  }
  const Type* walksToBuild(int builder) const override {
    const AAIConstructor* it = constructorOf(builder);
    return it && it->IsHeadingToBuildsite() ? &type(it->m_constructedDefId.id) : nullptr;
  }
  bool isClaimed(int spot, float radius) const override {
    const auto& all = team.ai->UnitTable()->GetConstructors();
    return metalSpots[spot]->extractorUnitId.IsValid() ||
           std::any_of(all.begin(), all.end(), [&](UnitId other) {
             return pointOf(constructorOf(other.id)->GetBuildPos()).distanceTo(spots[spot]) < radius;
           });
  }
  Point snapped(const Type& building, const Point& site) const override {
    float3 place(site.x, 0, site.z);
    team.ai->Map()->ConvertPositionToFinalBuildsite(place, AAI::s_buildTree.GetFootprint(building.id));
    return pointOf(place);
  }
  bool hasRoom(const Type& building, const Point& site, int gap) const override {
    const UnitFootprint room(building.xSize + 2 * gap, building.zSize + 2 * gap,
                             AAI::s_buildTree.GetFootprint(building.id).invalidTileTypes);
    const MapPos corner(site.x / SQUARE_SIZE - room.xSize / 2, site.z / SQUARE_SIZE - room.ySize / 2);
    return corner.x >= 0 && corner.y >= 0 && team.ai->Map()->CanBuildAt(corner, room);
  }
  bool canBuild(const Type& building, const Point& site) const override {
    return view->CanBuildAt(&team.ai->BuildTable()->GetUnitDef(building.id), siteAt(site));
  }
  std::vector<Wreck> wrecksNear(const Point& place, float radius) const override {
    std::vector<int> features(512);
    float3 centre = onGround(place);
    features.resize(engine->getFeaturesIn(engine.id, &centre.x, radius, features.data(), features.size()));
    std::sort(features.begin(), features.end());
    std::vector<Wreck> wrecks;
    for (int feature : features) {
      const int kind = engine->Feature_getDef(engine.id, feature);
      if (kind < 0 || !engine->FeatureDef_isReclaimable(engine.id, kind)) continue;
      engine->Feature_getPosition(engine.id, feature, &centre.x);
      wrecks.push_back({feature, pointOf(centre),
                        engine->FeatureDef_getContainedResource(engine.id, kind, engine.metal())});
    }
    return wrecks;
  }

  // Tells AAI that the builder has left its job.
  void release(int builder) override {
    AAIConstructor& constructor = *constructorOf(builder);
    if (constructor.IsHeadingToBuildsite()) return constructor.ConstructionFailed();
    if (constructor.build_task) constructor.build_task->m_constructor.Invalidate();
    if (constructor.m_assistUnitId.IsValid())
      team.ai->UnitTable()->GetUnit(constructor.m_assistUnitId).cons->RemoveAssitant(builder);
    constructor.m_assistUnitId.Invalidate();
    constructor.ConstructionFinished();
  }

  void build(int builder, const Type& building, const Point& site) override {
    const OwnOrders ours;
    if (building.role == "factory") team.ai->BuildTable()->ConstructorRequested(building.id);
    constructorOf(builder)->GiveConstructionOrder(building.id, siteAt(site));
  }
  void claim(int spot) override { metalSpots[spot]->occupied = true; }
  void produce(int factory, const Type* product) override {
    if (product)
      team.ai->Execute()->AddUnitsToBuildqueue(product->id, 1, constructorOf(factory)->m_buildqueue,
                                               BuildQueuePosition::END, true);
    if (product && product->role == "builder") team.ai->BuildTable()->ConstructorRequested(product->id);
    constructorOf(factory)->Update();
  }
  void move(int unit, const Point& place) override { orderAt(unit, CMD_MOVE, {place.x, 0, place.z}); }
  void orderOn(int unit, Action action, int target) override {
    constexpr int commands[] = {CMD_ATTACK, CMD_MANUALFIRE, CMD_REPAIR, CMD_GUARD, CMD_RECLAIM};
    // The engine tells a feature from a unit by an id above the limit on units.
    cbr::orderOn(unit, commands[int(action)],
                 target + (action == Action::Reclaim ? engine->Unit_getMax(engine.id) : 0));
  }

 private:
  float3 siteAt(const Point& site) const {
    for (const AAIMetalSpot* spot : metalSpots)
      if (site.distanceTo(pointOf(spot->pos)) == 0) return spot->pos;
    return onGround(site);
  }

  std::vector<AAIMetalSpot*> metalSpots;
};

std::optional<EngineWorld> world;
std::optional<planner::Planner> brain;

}  // namespace

WRAP(_ZN12AAIUnitTable11EnemyKilledEi, void, EnemyKilled, AAIUnitTable* units, int enemy) {
  if (brain) brain->forget(enemy);
  realEnemyKilled(units, enemy);
}

WRAP(_ZN8AAIBrain10BuildUnitsEv, void, BuildUnits, AAIBrain* brain) {
  if (!isPlanned()) realBuildUnits(brain);
}

WRAP(_ZN10AAIExecute11BuildScoutsEv, void, BuildScouts, AAIExecute* execute) {
  if (!isPlanned()) realBuildScouts(execute);
}

// AAI asks for another builder whenever it finds none, and it does not find the planned ones.
WRAP(_ZN13AAIBuildTable17RequestBuilderForE9UnitDefId, void, RequestBuilderFor, AAIBuildTable* table,
     UnitDefId building) {
  if (!isPlanned()) realRequestBuilderFor(table, building);
}

void runPlanner() {
  if (!world) brain.emplace(world.emplace());
  world->look();
  brain->plan();
}

}  // namespace cbr
