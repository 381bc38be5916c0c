// A toy engine around the planner, in which units walk straight and never miss.
#pragma once

#include <doctest/doctest.h>

#include <random>

#include "game.hpp"
#include "planner/planner.hpp"

namespace cbr::planner {

constexpr float kMapSide = 4096;
constexpr Point kHome{600, 2048}, kMiddle{2048, 2048}, kTheirHome{3496, 2048};  // the enemy is to the east
constexpr float kWater = -100, kCliff = 500;                                    // heights
enum Team { kUs, kAlly, kEnemy, kScenery };

struct Body : Unit {
  std::vector<Order> queue;
  int product = 0, carrier = 0;
  bool isOn = true, holdsFire = false, isImmune = false;
  std::optional<Point> march;  // an enemy fights its way there
  bool isPinned = false;       // by something that the map does not show
};

class Scenario {
 public:
  // Flat land, with four spots at each start and two between. `strategy` holds NAME:VALUE pairs.
  explicit Scenario(const std::string& strategy = "");

  Body& add(int type, Point place, Team team = kUs);
  void addMany(int count, int type, Point place, Team team = kUs);
  // A commander, a factory, and mines and power to feed it. Returns the factory.
  Body& addBase(Type factory = BotLab);
  void destroy(int id);
  void forbid(std::initializer_list<Type> types);
  // A strip from the north edge to the south edge.
  void divide(float west, float east, float height);

  // Plans once, checks that the orders are legal, and lets half a second pass.
  void step();
  void run(float seconds);
  bool within(float seconds, const std::function<bool()>& happens);
  bool begins(Type type, float seconds);  // one more than there are

  bool lives(int id) const { return bodies.count(id); }
  std::vector<Body*> ours(Type type);  // finished or not
  int count(Type type) { return ours(type).size(); }
  int fighters() const;  // finished
  // So far; to any unit or target if that is 0.
  int ordersTo(Action action, int unit = 0, int target = 0) const;

  World world;
  std::map<int, Body> bodies;
  std::vector<Feature> features;
  std::vector<Order> log;
  std::vector<Gift> gifts;
  std::vector<std::string> chat;
  bool seesAll = false;
  bool isBattle = false;  // then every armed unit of both sides fires at will
  int refusedType = 0;    // the game drops orders to build it
  std::mt19937 random{1};

 private:
  void look();
  void receive(const Order& order);
  // These tell whether they have come to the end.
  bool carryOut(Body& body, const Order& order);
  bool walk(Body& body, Point goal, float reach);
  bool work(const Body& builder, Body& site);
  bool isBlocked(const Body& body, Point place) const;
  void hit(const Body& body, Body& target);
  void battle();
  bool isFree(const UnitType& type, Point place) const;

  std::optional<Planner> planner_;
  int lastId_ = 0;
  float supply_ = 1;  // the share of all builders' wishes that the stores can pay
};

}  // namespace cbr::planner
