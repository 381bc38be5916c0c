#include "host/steering/engine_world.hpp"

#include "planner/metal.hpp"
#include "planner/planner.hpp"
#include "shim/metal_map.hpp"

namespace cbr {
namespace {

using namespace planner;

constexpr int kSquare = 8;
constexpr float kAirborne = 20;  // elmos above the ground or the water

std::vector<Feature> featuresNear(const Engine& engine, Point place, float radius) {
  const int ai = engine.id;
  float centre[] = {place.x, engine->Map_getElevationAt(ai, place.x, place.z), place.z};
  static std::vector<int> ids(1 << 15);  // the engine's limit
  const auto end = ids.begin() + engine->getFeaturesIn(ai, centre, radius, ids.data(), ids.size());
  std::sort(ids.begin(), end);
  std::vector<Feature> features;
  const int metal = engine.metal();
  for (auto id = ids.begin(); id != end; ++id) {
    const int kind = engine->Feature_getDef(ai, *id);
    if (kind < 0) continue;
    engine->Feature_getPosition(ai, *id, centre);
    const int squares =
        std::max(engine->FeatureDef_getXSize(ai, kind), engine->FeatureDef_getZSize(ai, kind));
    features.push_back({*id,
                        {centre[0], centre[2]},
                        engine->FeatureDef_getContainedResource(ai, kind, metal),
                        squares * kSquare / 2.0f,
                        engine->FeatureDef_isBlocking(ai, kind),
                        engine->FeatureDef_isReclaimable(ai, kind)});
  }
  return features;
}

// Games that run their mines from Lua publish their list under these names.
std::vector<Spot> listedSpots(const Engine& engine) {
  const auto number = [&](const std::string& name) {
    return engine->Game_getRulesParamFloat(engine.id, name.c_str(), 0);
  };
  std::vector<Spot> spots;
  for (int index = 1; index <= number("mex_count"); ++index)
    spots.push_back({{number("mex_x" + std::to_string(index)), number("mex_z" + std::to_string(index))}});
  return spots;
}

Unit readUnit(const Engine& engine, const World& world, int id) {
  const int ai = engine.id, type = engine->Unit_getDef(ai, id);
  float position[3];
  engine->Unit_getPos(ai, id, position);
  Unit unit{id,
            type > 0 ? &world.types[type] : nullptr,
            {position[0], position[2]},
            engine->Unit_getHealth(ai, id)};
  if (unit.health <= 0) {
    engine->Unit_getVel(ai, id, position);
    unit.speed = std::hypot(position[0], position[2]) * kSecond;
    if (unit.type && unit.type->flies()) unit.layer = kAir;
    return unit;
  }
  if (!unit.type) return unit;
  if (engine->Unit_isBeingBuilt(ai, id))
    unit.progress = std::min(engine->Unit_getBuildProgress(ai, id), 0.99f);
  if (unit.type->moves() &&
      position[1] > std::max(world.map.heights[unit.place], 0.0f) + kAirborne + unit.type->width)
    unit.layer = kAir;
  if (unit.type->flies() && unit.isFinished()) unit.layer = kAir;
  if (position[1] + unit.type->height < 0) unit.layer = kUnderwater;
  if (!unit.type->moves()) unit.facing = engine->Unit_getBuildingFacing(ai, id) & 3;
  return unit;
}

Resource readResource(const Engine& engine, int resource) {
  return {engine->Economy_getCurrent(engine.id, resource), engine->Economy_getStorage(engine.id, resource),
          engine->Economy_getIncome(engine.id, resource), engine->Economy_getPull(engine.id, resource)};
}

}  // namespace

void readFixedWorld(const Engine& engine, World& world) {
  Map& map = world.map;
  map.size = Point{float(engine->Map_getWidth(engine.id)), float(engine->Map_getHeight(engine.id))} * kSquare;
  map.heights = map.slopes = {map.size, 2 * kSquare};
  engine->Map_getSlopeMap(engine.id, map.slopes.cells.data(), map.slopes.count());
  for (int cell = 0; cell < map.heights.count(); ++cell)
    map.heights.cells[cell] =
        engine->Map_getElevationAt(engine.id, map.heights.centreOf(cell).x, map.heights.centreOf(cell).z);
  world.featuresNear = [engine](Point place, float radius) { return featuresNear(engine, place, radius); };
  world.canBuild = [engine](const UnitType& type, Point place, int facing) {
    float site[] = {place.x, engine->Map_getElevationAt(engine.id, place.x, place.z), place.z};
    return engine->Map_isPossibleToBuildAt(engine.id, type.id, site, facing);
  };
}

std::vector<Spot> readSpots(const Engine& engine, const World& world) {
  const MetalMap metal(engine);
  const bool minesTheGround =
      std::any_of(world.types.begin() + 1, world.types.end(), [&](const UnitType& type) {
        return type.level > 0 && engine->UnitDef_getExtractsResource(engine.id, type.id, engine.metal()) > 0;
      });
  if (auto listed = metal.isBare() || !minesTheGround ? listedSpots(engine) : std::vector<Spot>();
      !listed.empty())
    return listed;
  Grid<short> grid(world.map.size, MetalMap::kCellSize);
  grid.cells = metal.cells;
  return findSpots(grid, engine->Map_getExtractorRadius(engine.id, engine.metal()));
}

void readUnitsAndResources(const Engine& engine, World& world) {
  world.metal = readResource(engine, engine.metal()), world.energy = readResource(engine, engine.energy());
  world.own.clear(), world.allies.clear(), world.enemies.clear();
  const int team = engine.team();
  for (int id : engine.units(engine->getFriendlyUnits)) {
    Unit unit = readUnit(engine, world, id);
    if (!unit.type) continue;
    if ((unit.team = engine->Unit_getTeam(engine.id, id)) == team) {
      unit.orders = engine->Unit_getCurrentCommands(engine.id, id);
      unit.isLed = leads(world.strategy, id, *unit.type);
    }
    (unit.team == team ? world.own : world.allies).push_back(unit);
  }
  for (int id : engine.units(engine->getEnemyUnitsInRadarAndLos))
    world.enemies.push_back(readUnit(engine, world, id));
}

}  // namespace cbr
