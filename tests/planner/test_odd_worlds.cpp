// Most of what these check is in Scenario::receive, and in the sanitizers.
#include "scenario.hpp"
#include "shim/roles.hpp"

namespace cbr::planner {
namespace {

// Draws an odd game, map and strategy, and then lets anything happen to any unit.
class Chaos : public Scenario {
 public:
  explicit Chaos(int seed) {
    random.seed(seed);
    distortGame();
    for (int strips = below(3); strips > 0; --strips) {
      const float west = below(kMapSide);
      divide(west, west + below(2000), below(2) ? kWater : kCliff);
    }
    if (below(2)) world.start = anywhere();
    if (below(2)) world.spots.resize(below(world.spots.size()));
    for (int spots = below(8); spots > 0; --spots) world.spots.push_back({anywhere(), below(2) == 0});
    for (int id = 1; id < 20; ++id)
      features.push_back({id, nearStart(), float(below(100)), float(below(60)), !below(2), !below(2)});
    seesAll = below(2), isBattle = below(2), world.map.waterDamage = 30 * below(2) * below(9);
    refusedType = below(kTypeEnd);
    if (below(5)) add(Commander, world.start);
    for (int units = below(30); units > 0; --units) appear();
  }

  void meddle() {
    if (!below(4)) appear();
    if (!below(3)) {
      const ParameterRange& range = kParameters[below(kParameterCount)];
      world.strategy.set(range.name,
                         std::array{range.low, range.high, (range.low + range.high) / 2}[below(3)]);
    }
    if (!below(20)) world.frame += below(3 * kMinute);
    for (Resource* resource : {&world.metal, &world.energy})
      if (!below(10)) resource->storage = 1000 * below(3), resource->stock = resource->storage * below(3) / 2;
    if (bodies.empty()) return;
    Body& body = std::next(bodies.begin(), below(bodies.size()))->second;
    const int fate = below(14);
    if (fate == 0) body.type = &world.types[anyType()];
    if (fate == 1) body.team = below(4);
    if (fate == 2) body.place = anywhere();
    if (fate == 3) body.queue.clear();
    if (fate == 4) body.health = 1;
    if (fate == 5) body.layer = Layer(below(kLayerCount));
    if (fate == 6) destroy(body.id);
    if (fate == 7) bodies.erase(int(body.id));
  }

 private:
  int below(int limit) { return random() % limit; }
  int anyType() { return 1 + below(kTypeEnd - 1); }
  // Aircraft do leave the map.
  Point anywhere() { return {below(kMapSide + 400) - 200.0f, below(kMapSide + 400) - 200.0f}; }
  Point nearStart() { return world.start + Point{float(below(5) - 2), float(below(5) - 2)} * below(300); }

  void appear() {
    Body& body = add(anyType(), below(4) ? nearStart() : anywhere(), below(2) ? kUs : Team(below(3)));
    body.progress = below(6) ? 1 : 0.5f, body.facing = below(4);
    if (body.team == kEnemy && below(2)) body.march = anywhere();
  }

  void distortGame() {
    world.types = madeUpGame();
    for (int changes = below(4) * below(30); changes > 0; --changes) {
      UnitType& type = world.types[anyType()];
      const std::array numbers{&type.metal,
                               &type.energy,
                               &type.health,
                               &type.speed,
                               &type.sight,
                               &type.buildPower,
                               &type.width,
                               &type.length,
                               &type.buildRange,
                               &type.extraction,
                               &type.power,
                               &type.radar,
                               &type.against[kSurface].range,
                               &type.against[below(kLayerCount)].damage};
      float& number = *numbers[below(numbers.size())];
      number = below(4) ? 0 : std::max(number, 1.0f) * 20;
      if (!below(4)) type.metal = type.energy = 0;
      if (!below(8)) type.limit = below(3);
      if (!below(8)) type.builds.push_back(anyType());
      if (!below(12)) type.builds.clear();
    }
    std::string overruled;
    for (int changes = below(2) * below(20); changes > 0; --changes)
      overruled += std::to_string(anyType()) + " " + kRoleNames[below(kRoleNames.size())] + " ";
    assignRoles(world.types, Commander, overruled);
  }
};

}  // namespace

TEST_CASE("a team without units gets no orders, and plays on when it is given one") {
  Scenario game;
  game.seesAll = true;
  game.add(Tank, kMiddle, kEnemy);
  game.run(5);
  CHECK(game.log.empty());
  game.add(Mason, kHome);
  CHECK(game.begins(Mine, 20));
}

TEST_CASE("without a place for a mine it still builds an army") {
  Scenario game;
  game.world.spots.clear();
  game.add(Commander, kHome);
  CHECK(game.within(240, [&] { return game.fighters() > 0; }));
}

TEST_CASE("where everything is free it still builds mines and an army") {
  Scenario game;
  for (UnitType& type : game.world.types) type.metal = type.energy = 0;
  game.add(Commander, kHome);
  CHECK(game.within(120, [&] { return game.fighters() > 0 && game.count(Mine) > 0; }));
}

TEST_CASE("a fighter without speed does not hold the others back") {
  Scenario game;
  game.world.types[Mortar].speed = 0;
  game.add(Mortar, kHome);
  game.addMany(4, Tank, kHome);
  CHECK(game.within(90, [&] { return game.ours(Tank)[0]->place.x > kMiddle.x; }));
}

TEST_CASE("a type whose role is overruled is used as its new role says") {
  Scenario game("PREFER_ARTILLERY:1");
  assignRoles(game.world.types, Commander,
              std::to_string(Raider) + " artillery " + std::to_string(Mortar) + " support");
  game.addBase();
  game.run(120);
  CHECK(game.count(Raider) >= 3);
  CHECK(game.count(Mortar) == 0);
}

TEST_CASE("a unit that morphs takes up the work of its new type") {
  Scenario game;
  Body& unit = game.add(Tank, kHome);
  game.run(3);
  unit.type = &game.world.types[Mason];
  CHECK(game.begins(Mine, 30));
}

TEST_CASE("the job of a builder that is gone passes to another") {
  Scenario game;
  game.world.spots = {{kHome + Point{400, 0}}};
  Body& first = game.add(Mason, kHome);
  game.step();
  REQUIRE(game.ordersTo(Action::Build, first.id, Mine) == 1);
  SUBCASE("it vanishes") { game.bodies.erase(int(first.id)); }
  SUBCASE("it changes sides") { first.team = kEnemy; }
  SUBCASE("it morphs") { first.type = &game.world.types[Tank], first.queue.clear(); }
  game.add(Mason, kHome);
  CHECK(game.begins(Mine, 30));
}

TEST_CASE("an enemy that comes over is led, and is no longer a target") {
  Scenario game;
  game.addMany(3, Tank, kMiddle);
  Body& convert = game.add(Mason, kMiddle + Point{300, 0}, kEnemy);
  convert.health = 1e5;
  game.run(2);
  REQUIRE(game.ordersTo(Action::Attack, 0, convert.id) > 0);
  convert.team = kUs, game.log.clear();
  game.run(5);
  CHECK(game.ordersTo(Action::Attack) == 0);
  CHECK(game.ordersTo(Action::Build, convert.id) > 0);
}

TEST_CASE("a type that the game refuses makes way for another") {
  Scenario game("PREFER_RAIDERS:1");
  game.refusedType = Raider;
  game.addBase();
  CHECK(game.within(120, [&] { return game.fighters() > 0; }));
  CHECK(game.ordersTo(Action::Produce, 0, Raider) < 5);
}

TEST_CASE("in random odd worlds every order is legal") {
  size_t orders = 0;
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Chaos chaos(seed);
    for (int turn = 0; turn < 40; ++turn) chaos.meddle(), chaos.step();
    orders += chaos.log.size();
  }
  CHECK(orders > 1000);
}

}  // namespace cbr::planner
