#include "shim/engine_world.hpp"

#include "shim/enemy_starts.hpp"
#include "shim/metal_map.hpp"
#include "shim/metal_spots.hpp"

namespace cbr {
namespace {

using namespace planner;

constexpr int kSquare = 8;
constexpr int kEarlyFrames =
    10 * kSecond;  // in which a game may still move the commander, and a map its metal
constexpr float kDamageInterval =
    16.0f / kSecond;               // seconds; the engine tells the water's damage for so long
constexpr float kSameStart = 500;  // elmos
constexpr float kAirborne = 20;    // elmos above the ground or the water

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
    features.push_back(
        {*id,
         {centre[0], centre[2]},
         engine->FeatureDef_getContainedResource(ai, kind, metal) * engine->Feature_getReclaimLeft(ai, *id),
         squares * kSquare / 2.0f,
         engine->FeatureDef_isBlocking(ai, kind),
         engine->FeatureDef_isReclaimable(ai, kind),
         engine->FeatureDef_isDestructable(ai, kind)});
  }
  return features;
}

std::vector<Point> readVents(const Engine& engine) {
  std::vector<int> ids(1 << 15);
  ids.resize(engine->getFeatures(engine.id, ids.data(), ids.size()));
  std::sort(ids.begin(), ids.end());
  std::vector<Point> vents;
  for (int id : ids) {
    const int kind = engine->Feature_getDef(engine.id, id);
    if (kind < 0 || !engine->FeatureDef_isGeoThermal(engine.id, kind)) continue;
    float place[3];
    engine->Feature_getPosition(engine.id, id, place);
    vents.push_back({place[0], place[2]});
  }
  return vents;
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
    if (unit.type && unit.type->flies()) unit.layer = kAir;
    return unit;
  }
  if (!unit.type) return unit;
  unit.team = engine->Unit_getTeam(ai, id);
  if (world.map.heights[unit.place] < 0 && unit.type->motion != Motion::Hover) unit.layer = kAfloat;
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

void WorldReader::readMap() {
  const Engine& engine = engine_;
  World& world = world_;
  Map& map = world.map;
  map.size = Point{float(engine->Map_getWidth(engine.id)), float(engine->Map_getHeight(engine.id))} * kSquare;
  map.heights = map.slopes = {map.size, 2 * kSquare};
  engine->Map_getSlopeMap(engine.id, map.slopes.cells.data(), map.slopes.count());
  for (int cell = 0; cell < map.heights.count(); ++cell)
    map.heights.cells[cell] =
        engine->Map_getElevationAt(engine.id, map.heights.centreOf(cell).x, map.heights.centreOf(cell).z);
  map.barred = {map.size, map.heights.side};
  std::vector<float> speeds(map.barred.count());
  for (Motion motion : {Motion::Vehicle, Motion::Bot, Motion::Hover, Motion::Ship}) {
    engine->Map_getSpeedModMap(engine.id, int(motion), speeds.data(), speeds.size());
    for (int cell = 0; cell < map.barred.count(); ++cell)
      map.barred.cells[cell] |= (speeds[cell] <= 0) << int(motion);
  }
  map.waterDamage = engine->Map_getWaterDamage(engine.id) / kDamageInterval;
  world.unitLimit = engine->Unit_getLimit(engine.id);
  world.featuresNear = [engine](Point place, float radius) { return featuresNear(engine, place, radius); };
  world.canBuild = [engine](const UnitType& type, Point place, int facing) {
    float site[] = {place.x, engine->Map_getElevationAt(engine.id, place.x, place.z), place.z};
    return engine->Map_isPossibleToBuildAt(engine.id, type.id, site, facing);
  };
}

std::vector<Spot> readSpots(const Engine& engine, const Catalogue& types) {
  const MetalMap metal(engine);
  const bool minesTheGround = std::any_of(types.begin() + 1, types.end(), [&](const UnitType& type) {
    return type.level > 0 && engine->UnitDef_getExtractsResource(engine.id, type.id, engine.metal()) > 0;
  });
  if (auto listed = metal.isBare() || !minesTheGround ? listedSpots(engine) : std::vector<Spot>();
      !listed.empty())
    return listed;
  Grid<short> grid(Point{float(metal.width), float(metal.height)} * MetalMap::kCellSize, MetalMap::kCellSize);
  grid.cells = metal.cells;
  return findSpots(grid, engine->Map_getExtractorRadius(engine.id, engine.metal()));
}

// The engine lists a neutral unit as neither friend nor enemy, and a game may so mark a closed tower or a
// wall.
void WorldReader::readUnits() {
  const int ai = engine_.id, team = engine_.team(), ourSide = engine_->Game_getMyAllyTeam(ai);
  const int nobodys = engine_->Game_getTeams(ai) - 1;
  const std::vector<int> neutral = engine_.units(engine_->getNeutralUnits);
  std::vector<int> ids = neutral;
  for (auto* list : {engine_->getFriendlyUnits, engine_->getEnemyUnitsInRadarAndLos}) {
    const std::vector<int> more = engine_.units(list);
    const auto middle = ids.insert(ids.end(), more.begin(), more.end());
    std::inplace_merge(ids.begin(), middle, ids.end());
  }
  world_.own.clear(), world_.allies.clear(), world_.enemies.clear(), world_.scenery.clear();
  std::set<int> dying;
  for (int id : ids) {
    if (dying_.count(id)) {
      dying.insert(id), scenery_.erase(id);
      continue;
    }
    Unit unit = readUnit(engine_, world_, id);
    const bool isSeen = unit.type && unit.health > 0,
               isNeutral = std::binary_search(neutral.begin(), neutral.end(), id);
    if (isSeen && unit.team == team) {
      unit.orders = engine_->Unit_getCurrentCommands(ai, id);
      unit.isLed = leads(world_.strategy, id, *unit.type);
      world_.own.push_back(unit);
    } else if (engine_->Unit_getAllyTeam(ai, id) == ourSide) {
      if (isSeen) world_.allies.push_back(unit);
    } else if (isSeen && (unit.team == nobodys ? isNeutral || unit.type->weapons.empty()
                                               : isNeutral && unit.type->weapons.empty())) {
      world_.scenery.push_back(unit), scenery_.insert(id);
    } else if (isSeen || (!isNeutral && !scenery_.count(id))) {
      if (isSeen && unit.type->hidesHealth) unit.health = unit.type->health;
      world_.enemies.push_back(unit);
    }
  }
  dying_ = std::move(dying);
}

void WorldReader::read() {
  const bool isFirst = metalReadAt_ < 0;
  if (isFirst) readMap();
  if (isFirst || world_.frame > metalReadAt_ + (metalReadAt_ < kEarlyFrames ? kEarlyFrames / 2 : kMinute)) {
    world_.spots = readSpots(engine_, world_.types), metalReadAt_ = world_.frame;
    if (std::any_of(world_.types.begin(), world_.types.end(),
                    [](const UnitType& type) { return type.needsVent; }))
      world_.vents = readVents(engine_);
  }
  world_.metal = readResource(engine_, engine_.metal()),
  world_.energy = readResource(engine_, engine_.energy());
  readUnits();
  allies_.read(world_);
  if (!isFirst) return;
  world_.beganAlike = world_.frame < kEarlyFrames;
  for (const Unit& unit : world_.own)
    if (unit.type->isCommander() && world_.beganAlike) world_.start = unit.place;
  for (Point start : readEnemyStarts(engine_, world_.map.size))
    if (start.distanceTo(world_.start) > kSameStart) world_.enemyStarts.push_back(start);
}

}  // namespace cbr
