#include "scenario.hpp"

namespace cbr::planner {

TEST_CASE("it builds what can get across, and reaches the enemy with it") {
  Scenario game("PREFER_TECHNOLOGY:-1");
  std::vector<Type> crossers;
  SUBCASE("aircraft over water") {
    game.divide(1600, 2500, kWater), game.forbid({Shipyard, HoverYard});
    crossers = {Bomber, Gunship};
  }
  SUBCASE("hovercraft over water") {
    game.divide(1600, 2500, kWater), game.forbid({Shipyard, Airfield});
    crossers = {Hovercraft};
  }
  SUBCASE("ships to a coast") {
    game.divide(1100, 3200, kWater), game.forbid({HoverYard, Airfield});
    crossers = {Ship};
  }
  SUBCASE("aircraft, and no hovercraft, over a cliff") {
    game.divide(1900, 2100, kCliff);
    crossers = {Bomber, Gunship};
  }
  game.add(Commander, kHome);
  const int factory = game.add(BotLab, kTheirHome, kEnemy).id;
  CHECK(game.within(420, [&] { return !game.lives(factory); }));
  int crossing = 0;
  for (Type type : crossers) crossing += game.count(type);
  CHECK(2 * crossing > game.fighters());
}

TEST_CASE("where nothing armed can cross, transports carry the army over") {
  Scenario game("PREFER_TECHNOLOGY:-1");
  game.forbid({Shipyard, HoverYard, Fighter, Bomber, Gunship});
  SUBCASE("water") { game.divide(1600, 2500, kWater); }
  SUBCASE("a cliff") { game.divide(1900, 2100, kCliff); }
  game.addBase();
  const int factory = game.add(BotLab, kTheirHome, kEnemy).id;
  CHECK(game.within(420, [&] { return !game.lives(factory); }));
  CHECK(game.ordersTo(Action::Unload) > 0);
}

TEST_CASE("nobody is sent to ground that it cannot reach") {
  Scenario game;
  SUBCASE("water") { game.divide(1000, 1400, kWater); }
  SUBCASE("a cliff") { game.divide(1000, 1400, kCliff); }
  game.forbid({Airfield, HoverYard, Shipyard});
  game.seesAll = true;
  game.addBase();
  game.addMany(4, Tank, kHome);
  game.addMany(2, Mason, kHome);
  game.add(Mine, kMiddle, kEnemy);
  game.run(90);
  CHECK(game.count(Mine) == 4);
  CHECK(std::none_of(game.log.begin(), game.log.end(),
                     [](const Order& order) { return order.place.x > 1050; }));
}

TEST_CASE("a builder that gets no nearer gives up its goal") {
  Scenario game;
  game.world.spots = {{kHome + Point{400, 0}}};
  Body& mason = game.add(Mason, kHome);
  mason.isPinned = true;
  game.step();
  REQUIRE(mason.queue.at(0).target == Mine);
  CHECK(game.within(60, [&] { return mason.queue.empty() || mason.queue[0].target != Mine; }));
}

TEST_CASE("a squad that gets no nearer turns to another goal") {
  Scenario game;
  game.seesAll = true;
  game.addMany(4, Tank, kMiddle);
  for (Body* tank : game.ours(Tank)) tank->isPinned = true;
  const Point goal = game.add(Works, {2048, 1000}, kEnemy).place;
  game.run(2);
  REQUIRE(game.log.back().place.distanceTo(goal) < 200);
  CHECK(game.within(60, [&] { return game.log.back().place.distanceTo(goal) > 500; }));
  CHECK(game.log.size() < 30);
}

TEST_CASE("the base is built where the team starts, with the factory's door on open ground") {
  for (Point start : {Point{60, 60}, {4040, 2048}, {1500, 4040}}) {
    CAPTURE(start.x);
    Scenario game("PREFER_BOTS:1");
    game.divide(1600, 2500, kWater), game.forbid({Airfield, HoverYard, Shipyard});
    game.add(Commander, game.world.start = start);
    REQUIRE(game.begins(BotLab, 120));
    const Body& factory = *game.ours(BotLab)[0];
    const Point exit =
        factory.place + std::array<Point, 4>{{{0, 150}, {150, 0}, {0, -150}, {-150, 0}}}[factory.facing];
    CHECK(factory.distanceTo(start) < 900);
    CHECK(game.world.map.heights[exit] > 0);
    CHECK(std::min({exit.x, exit.z, kMapSide - exit.x, kMapSide - exit.z}) > 0);
  }
}

}  // namespace cbr::planner
