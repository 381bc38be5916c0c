// All that the planner knows of the engine: what it may ask, and the orders that it may give.
#pragma once

#include <cmath>
#include <vector>

#include "shim/strategy.hpp"
#include "shim/unit_type.hpp"

namespace cbr::planner {

constexpr int kSecond = 30;  // frames
constexpr int kSquare = 8;   // elmos along a map square

struct Point {
  float x = 0, z = 0;

  Point operator+(const Point& other) const { return {x + other.x, z + other.z}; }
  Point operator-(const Point& other) const { return {x - other.x, z - other.z}; }
  Point operator*(float factor) const { return {x * factor, z * factor}; }
  float distanceTo(const Point& other) const {
    const Point gap = *this - other;
    return std::sqrt(gap.x * gap.x + gap.z * gap.z);
  }
};

// The place that lies `distance` from one place in the direction of another; if negative, away from it.
inline Point towards(const Point& from, const Point& to, float distance) {
  return from + (to - from) * (distance / std::max(1.0f, from.distanceTo(to)));
}

struct Weapons {
  float damage = 0, range = 0;            // of those that fire at the ground by themselves
  float manualRange = 0, manualCost = 0;  // of the one that fires only on an order
};

struct Type : UnitType {
  Weapons weapons;
  float cost = 0, power = 0;  // metal plus a sixtieth of the energy; energy a second
  int xSize = 0, zSize = 0;   // map squares
  bool standsOnLand = false, reclaims = false;
};

struct Unit {
  int id;
  const Type* type;
  Point place;
  float health;
  bool isFinished;
  float strength = 0;
  int seenAt = 0;

  float distanceTo(const Point& other) const { return place.distanceTo(other); }
};

struct Wreck {
  int id;
  Point place;
  float metal;
};
struct Resource {
  float stock, storage, income, usage;
};

enum class Action { Attack, ManualFire, Repair, Guard, Reclaim };

// Its answers take in the orders already given.
struct World {
  std::vector<Type> types;
  Strategy strategy;
  Point start, size;
  float diagonal = 0;
  bool isAllMetal = false;
  std::vector<Point> spots;
  int frame = 0;
  Resource metal{}, energy{};
  std::vector<Unit> own, enemies;  // an enemy's health is 0 if it is only on the radar

  virtual ~World() = default;
  const Type& type(int id) const { return types[id]; }
  virtual double draw() = 0;
  virtual int maxScouts() const = 0;
  virtual bool mayLaunch() const = 0;
  virtual bool isTimeToAttack() const = 0;
  virtual bool armyIsFull() const = 0;
  virtual bool isAvailable(const Type& type) const = 0;
  virtual double shareRankOf(int unit) const = 0;
  virtual bool isPlannedBuilder(int unit) const = 0;
  virtual bool isInSquad(int unit) const = 0;
  virtual bool isBusy(int builder) const = 0;
  virtual bool awaitsProduct(int factory) const = 0;
  virtual bool isWorkedOn(int site) const = 0;
  virtual const Type* walksToBuild(int builder) const = 0;
  virtual bool isClaimed(int spot, float radius) const = 0;
  virtual bool canReach(const Unit& unit, const Point& place) const = 0;
  virtual Point snapped(const Type& building, const Point& site) const = 0;
  virtual bool hasRoom(const Type& building, const Point& site, int gap) const = 0;
  virtual bool canBuild(const Type& building, const Point& site) const = 0;
  virtual std::vector<Wreck> wrecksNear(const Point& place, float radius) const = 0;

  virtual void release(int builder) = 0;
  virtual void build(int builder, const Type& building, const Point& site) = 0;
  virtual void claim(int spot) = 0;
  // Without a product, the factory goes on with its queue.
  virtual void produce(int factory, const Type* product) = 0;
  virtual bool hasQueue(int factory) const = 0;
  virtual void move(int unit, const Point& place) = 0;
  virtual void orderOn(int unit, Action action, int target) = 0;
};

}  // namespace cbr::planner
