// What goes into the planner, and what comes out. Lengths are in elmos, and times in frames.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <vector>

#include "shim/strategy.hpp"
#include "shim/unit_type.hpp"

namespace cbr::planner {

constexpr int kSecond = 30, kMinute = 60 * kSecond;
constexpr float kAnywhere = 1e9;

struct Point {
  float x = 0, z = 0;

  Point operator+(Point other) const { return {x + other.x, z + other.z}; }
  Point operator-(Point other) const { return {x - other.x, z - other.z}; }
  Point operator*(float factor) const { return {x * factor, z * factor}; }
  float dot(Point other) const { return x * other.x + z * other.z; }
  float distanceTo(Point other) const { return std::sqrt((*this - other).dot(*this - other)); }
};

// The place that lies `distance` from one place in the direction of another; if negative, away from it.
inline Point towards(Point from, Point to, float distance) {
  return from + (to - from) * (distance / std::max(1.0f, from.distanceTo(to)));
}

// A value for each square of the map.
template <class Value>
struct Grid {
  float side = 16;
  int columns = 0, rows = 0;
  std::vector<Value> cells;

  Grid() = default;
  Grid(Point size, float side, Value value = {})
      : side(side),
        columns(std::ceil(size.x / side)),
        rows(std::ceil(size.z / side)),
        cells(columns * rows, value) {}

  int count() const { return cells.size(); }
  int indexOf(Point place) const {
    return std::clamp<int>(place.z / side, 0, rows - 1) * columns +
           std::clamp<int>(place.x / side, 0, columns - 1);
  }
  Point centreOf(int index) const { return Point{index % columns + 0.5f, index / columns + 0.5f} * side; }
  Value& operator[](Point place) { return cells[indexOf(place)]; }
  const Value& operator[](Point place) const { return cells[indexOf(place)]; }

  // Calls `visit` with each cell of the square that reaches so far from a place.
  template <class Visit>
  void forEachAround(Point place, float radius, Visit visit) const {
    const int first = indexOf(place - Point{radius, radius}), last = indexOf(place + Point{radius, radius});
    for (int row = first / columns; row <= last / columns; ++row)
      for (int column = first % columns; column <= last % columns; ++column) visit(row * columns + column);
  }

  // The cells that can be reached from one, through neighbours that `claim` accepts. It accepts each only
  // once.
  template <class Claim>
  std::vector<int> flood(int first, Claim claim) const {
    std::vector<int> found;
    if (claim(first)) found.push_back(first);
    for (size_t next = 0; next < found.size(); ++next) {
      const int at = found[next], column = at % columns;
      for (int other :
           {column > 0 ? at - 1 : -1, column + 1 < columns ? at + 1 : -1, at - columns, at + columns})
        if (other >= 0 && other < count() && claim(other)) found.push_back(other);
    }
    return found;
  }
};

struct Map {
  Point size;
  Grid<float> heights, slopes;  // above the water; 0 is flat and 1 a wall
  Grid<char> barred;            // a bit for each Motion that the kind of ground there stops
  float waterDamage = 0;        // a second
};

// A place for a mine. One of a field has many others around it.
struct Spot {
  Point place;
  bool isOfField = false;
  float richness = 1;  // times the map's median
};

struct Unit {
  int id = 0;
  const UnitType* type = nullptr;  // none for a dot on the radar that the team has never seen
  Point place;
  float health = 0;    // 0 if it is only on the radar
  float progress = 1;  // of its construction
  Layer layer = kSurface;
  int team = 0, facing = 0;
  int orders = 0;      // in its queue
  bool isLed = false;  // by the planner

  bool isFinished() const { return progress >= 1; }
  bool is(Role role) const { return type->role == role; }
  float distanceTo(Point other) const { return place.distanceTo(other); }
};

// A wreck, a rock or a tree.
struct Feature {
  int id = 0;
  Point place;
  float metal = 0, radius = 0;
  bool blocks = false, isReclaimable = true, isDestructible = true;
};

struct Resource {
  float stock = 0, storage = 0, income = 0, demand = 0;  // a second
};

// An allied team.
struct Partner {
  int team = 0;
  Resource metal, energy;
};

// What the team plays for.
enum class Stance {
  Fight,
  Spare,  // it leaves the enemy's commander alive
  Hold    // it also keeps its army by its own commander
};

inline Stance stanceOf(const Strategy& strategy) {
  if (strategy[COMMANDER_PRIORITY] >= 0) return Stance::Fight;
  return strategy[COMMANDER_GUARD] > 0 ? Stance::Hold : Stance::Spare;
}

// As the team sees it.
struct World {
  Catalogue types;
  Map map;
  std::vector<Spot> spots;
  std::vector<Point> vents;  // for geothermal plants
  Point start;
  std::vector<Point> enemyStarts;  // where the lobby shows that an enemy may begin
  bool beganAlike = false;         // the enemy has been given what the team has at its first plan
  int unitLimit = 1 << 30;
  Strategy strategy;
  int frame = 0;
  Resource metal, energy;
  std::vector<Unit> own, allies, enemies;  // each by id
  std::vector<Unit> scenery;               // what is nobody's, and walls
  std::vector<int> destroyed;              // enemies, since the last plan
  std::vector<Partner> partners;
  std::optional<Point> mark;  // that a partner has put on the map since the last plan
  bool playsAsTeam = true;    // or else its allies are only obstacles

  // These would cost too much to list in advance.
  std::function<bool(const UnitType&, Point, int facing)> canBuild;
  std::function<std::vector<Feature>(Point, float radius)> featuresNear;
  std::function<double()> draw;  // from 0 to 1
};

enum class Action {
  Stop,
  Move,
  Attack,
  AttackGround,
  ManualFire,
  Build,
  Produce,
  Repair,
  Guard,
  ReclaimFeature,
  ReclaimUnit,
  Load,
  Unload,
  Switch,
  HoldFire
};

struct Order {
  int unit = 0;
  Action action = Action::Move;
  int target = 0;  // a unit, a feature, the type to build, or whether to switch on or to hold fire
  Point place{};
  int facing = 0;  // south, east, north or west
};

struct Gift {
  int team = 0;
  bool isMetal = true;  // or else energy
  float amount = 0;
};

struct Plan {
  std::vector<Order> orders;
  std::vector<Gift> gifts;
  std::string chat;  // for the allies; usually empty
};

// A number from 0 to 1 that a unit keeps for life. It is in every share above that.
inline double shareRankOf(int unit, const UnitType& type) {
  constexpr double kGoldenRatio = 0.6180339887498949;  // its multiples spread evenly
  return type.isCommander() ? 0 : std::fmod(unit * kGoldenRatio, 1);
}

// Whether the strategy puts a unit into the planner's hands.
inline bool leads(const Strategy& strategy, int unit, const UnitType& type) {
  return shareRankOf(unit, type) < strategy[type.isOfArmy() ? SQUAD_SHARE : PLANNED_ECONOMY];
}

}  // namespace cbr::planner
