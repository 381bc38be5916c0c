#include "scenario.hpp"

namespace cbr::planner {
namespace {

// A cliff from north to south, with a pass whose middle is at `z`.
void wallWithPass(Scenario& game, float x, float z) {
  game.divide(x - 100, x + 100, kCliff);
  Map& map = game.world.map;
  for (int cell = 0; cell < map.heights.count(); ++cell)
    if (std::abs(map.heights.centreOf(cell).z - z) < 150)
      map.heights.cells[cell] = 50, map.slopes.cells[cell] = 0;
}

}  // namespace

TEST_CASE("a length is that of the way round a cliff") {
  Scenario game;
  wallWithPass(game, 2048, 300);
  const Terrain terrain(game.world.map);
  const Paths paths(game.world.map, terrain);
  const float walked = 2 * kHome.distanceTo({2048, 300});
  CHECK(paths.length(game.world.types[Tank], kHome, kTheirHome) == doctest::Approx(walked).epsilon(0.1));
  CHECK(paths.length(game.world.types[Bomber], kHome, kTheirHome) == kHome.distanceTo(kTheirHome));
}

TEST_CASE("a builder takes the metal that is nearer to walk to") {
  Scenario game("BUILDER_REACH:1");
  wallWithPass(game, 900, 300);
  game.world.spots = {{kHome + Point{550, 0}}, {kHome + Point{0, 900}}};
  game.add(BotLab, kHome - Point{300, 0});
  game.addMany(3, Plant, {100, 100});
  const Body& mason = game.add(Mason, kHome);
  game.step();
  CHECK(mason.queue.at(0).place.distanceTo(game.world.spots[1].place) < 30);
}

TEST_CASE("a waiting army stands by the pass that the enemy must take") {
  Scenario game("ATTACK_MINUTE:120");
  wallWithPass(game, 1700, 1200);
  const Body& tank = game.add(Tank, kHome);
  game.run(60);
  CHECK(tank.distanceTo({1700, 1200}) < 600);
}

TEST_CASE("a builder and a squad go round a tower on the way to their goal") {
  Scenario game("BUILDER_REACH:1");
  game.isBattle = game.seesAll = true;
  game.addMany(6, Tower, {1300, 2000}, kEnemy);
  game.world.spots = {{{2200, 2048}}}, game.world.enemyStarts = {kTheirHome};
  SUBCASE("a builder") {
    const int mason = game.add(Mason, kHome).id;
    game.forbid({BotLab, TankYard, Airfield, HoverYard, Works});
    CHECK(game.begins(Mine, 120));
    CHECK((game.lives(mason) && game.bodies.at(mason).health == 500));
  }
  SUBCASE("a squad") {
    game.addMany(2, Raider, kHome);
    const int mine = game.add(Mine, {2200, 2048}, kEnemy).id;
    CHECK(game.within(90, [&] { return !game.lives(mine); }));
    CHECK(game.count(Raider) == 2);
  }
}

TEST_CASE("the enemy is sought at the map's starts") {
  Scenario game;
  game.world.enemyStarts = {{3500, 3900}, {600, 200}};
  game.addMany(3, Raider, kHome);
  const int factory = game.add(BotLab, {600, 200}, kEnemy).id;
  game.world.spots.clear();
  CHECK(game.within(110, [&] { return !game.lives(factory); }));
}

TEST_CASE("no army waits in harmful water") {
  Scenario game("ATTACK_MINUTE:120");
  game.divide(1150, 1500, -5);
  game.world.map.waterDamage = 20;
  game.addMany(6, Raider, kHome);
  game.run(120);
  CHECK(game.count(Raider) == 6);
}

TEST_CASE("deadly water and ground of speed 0 are crossed by air") {
  Scenario game("PREFER_TECHNOLOGY:-1");
  SUBCASE("water") { game.divide(1900, 2100, -5), game.world.map.waterDamage = 1500; }
  SUBCASE("ground") {
    Grid<char>& barred = game.world.map.barred;
    for (int cell = 0; cell < barred.count(); ++cell)
      barred.cells[cell] = cell % barred.columns == 32 ? 15 : 0;
  }
  game.add(Commander, kHome);
  CHECK(game.begins(Airfield, 120));
}

TEST_CASE("a commander that is shut in clears a way out") {
  Scenario game;
  for (int rock = 0; rock < 24; ++rock)
    game.features.push_back(
        {rock + 1, kHome + Point{std::sin(rock * 0.262f), std::cos(rock * 0.262f)} * 90, 0, 16, true});
  game.world.spots = {{kHome + Point{500, 0}}};
  game.add(Commander, kHome);
  CHECK(game.begins(Mine, 45));
  CHECK(game.features.size() >= 20);
}

TEST_CASE("an army shoots its way through a wall, and leaves other scenery alone") {
  Scenario game;
  wallWithPass(game, 2048, 2048);
  for (float z = 1856; z <= 2240; z += 48) game.add(Depot, {2048, z}, kScenery);
  const int monument = game.add(Depot, {1500, 2300}, kScenery).id,
            factory = game.add(BotLab, kTheirHome, kEnemy).id;
  game.addMany(4, Tank, kHome);
  game.world.spots.clear();
  CHECK(game.within(180, [&] { return !game.lives(factory); }));
  CHECK(game.lives(monument));
}

TEST_CASE("the team's own building makes way if it blocks a factory's door") {
  Scenario game;
  const Body& factory = game.addBase();
  const int depot = game.add(Depot, factory.place + Point{75, 0}).id;
  CHECK(game.within(30, [&] { return !game.lives(depot); }));
}

}  // namespace cbr::planner
