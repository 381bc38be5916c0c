#include "scenario.hpp"

namespace cbr::planner {

TEST_CASE("the commander's manual weapon fires only where none of ours is in its way") {
  Scenario game;
  const int commander = game.add(Commander, kHome).id;
  game.add(Raider, kHome + Point{140, 0}, kEnemy);
  bool isClear = false;
  SUBCASE("a factory behind the commander") { game.add(BotLab, kHome - Point{120, 0}), isClear = true; }
  SUBCASE("a factory between them") { game.add(BotLab, kHome + Point{70, 0}); }
  SUBCASE("a factory behind the raider") { game.add(BotLab, kHome + Point{230, 0}); }
  SUBCASE("an ally's mine between them") { game.add(Mine, kHome + Point{70, 10}, kAlly); }
  game.step();
  CHECK(game.ordersTo(Action::ManualFire, commander) == isClear);
  CHECK(game.ordersTo(Action::Attack, commander) == !isClear);
}

TEST_CASE("a builder flees from a stronger enemy") {
  Scenario game;
  const Body& mason = game.add(Mason, kMiddle);
  const Body& tank = game.add(Tank, kMiddle + Point{300, 0}, kEnemy);
  game.run(4);
  CHECK(mason.distanceTo(tank.place) > 450);
}

TEST_CASE("an army searches the map for the last enemy") {
  for (Point hideout : {Point{4000, 100}, {3900, 4000}, {100, 4000}, {2000, 100}}) {
    CAPTURE(hideout.x);
    Scenario game;
    game.addMany(10, Raider, kMiddle);
    const int commander = game.add(Commander, hideout, kEnemy).id;
    CHECK(game.within(360, [&] { return !game.lives(commander); }));
  }
}

TEST_CASE("a building is remembered out of sight, and attacked when the time comes") {
  Scenario game("ATTACK_MINUTE:1");
  game.addMany(4, Tank, kHome);
  const int mine = game.add(Mine, {1500, 3900}, kEnemy).id;
  game.seesAll = true;
  game.step();
  game.seesAll = false;
  CHECK_FALSE(game.within(59, [&] { return !game.lives(mine); }));
  CHECK(game.within(45, [&] { return !game.lives(mine); }));
}

TEST_CASE("aircraft are answered when they or their factory are seen") {
  Scenario game("ATTACK_MINUTE:120 PREFER_ANTI_AIR:-1");  // so that none is built by chance
  game.addBase();
  bool flies = true;
  SUBCASE("bombers") { game.addMany(2, Bomber, kTheirHome, kEnemy); }
  SUBCASE("their factory") { game.add(Airfield, kTheirHome, kEnemy); }
  SUBCASE("another factory") { game.add(TankYard, kTheirHome, kEnemy), flies = false; }
  const auto answers = [&] { return game.count(Flak) + game.count(FlakTower) > 0; };
  REQUIRE_FALSE(game.within(10, answers));
  game.seesAll = true;
  game.step();
  game.seesAll = false;
  CHECK(game.within(40, answers) == flies);
}

TEST_CASE("towers answer aircraft where no factory can") {
  Scenario game("PREFER_VEHICLES:1");
  game.addBase(TankYard);
  game.addMany(2, Gunship, kHome + Point{0, 400}, kEnemy);
  CHECK(game.begins(FlakTower, 40));
}

TEST_CASE("a scout goes out to look at the enemy's start") {
  Scenario game("ATTACK_MINUTE:120");
  game.addBase();
  const int factory = game.add(BotLab, kTheirHome, kEnemy).id;
  CHECK(game.within(120, [&] { return !game.world.enemies.empty() && game.world.enemies[0].id == factory; }));
}

TEST_CASE("a team whose army is at its budget still builds scouts") {
  Scenario game("ARMY_BUDGET:1");
  game.addBase();
  game.add(Tank, kHome + Point{300, 0});
  CHECK(game.begins(Runner, 120));
  CHECK(game.fighters() == 1);
}

TEST_CASE("in a held game the army waits by its commander") {
  for (bool isHeld : {false, true}) {
    Scenario game(isHeld ? "ATTACK_MINUTE:120 COMMANDER_PRIORITY:-1 COMMANDER_GUARD:1" : "ATTACK_MINUTE:120");
    const Body& tank = game.add(Tank, kMiddle);
    game.run(90);
    CHECK((tank.distanceTo(kHome) < 600) == isHeld);
  }
}

TEST_CASE("a growing base gets radar") {
  Scenario game("ATTACK_MINUTE:120");
  game.addBase();
  CHECK(game.begins(Mast, 240));
}

TEST_CASE("the army meets a dot on the radar that moves towards a mine") {
  for (bool hasRadar : {true, false}) {
    Scenario game("ATTACK_MINUTE:120");
    game.addMany(4, Tank, kHome);
    game.add(Mine, {600, 3500});
    if (hasRadar) game.add(Mast, kHome - Point{100, 0});
    Body& raider = game.add(Raider, {950, 3500}, kEnemy);
    raider.march = Point{950, 3500}, raider.place.x += 800;
    CHECK(game.within(45, [&, id = raider.id] { return !game.lives(id); }) == hasRadar);
  }
}

TEST_CASE("a squad attacks what it can beat, and keeps away from what it cannot") {
  for (int towers : {1, 16}) {
    Scenario game;
    game.seesAll = true;
    game.addMany(4, Tank, kMiddle);
    game.addMany(towers, Tower, kTheirHome, kEnemy);
    game.run(40);
    CHECK((game.ordersTo(Action::Attack) > 0) == (towers == 1));
  }
}

TEST_CASE("units that the strategy leaves to AAI get no orders") {
  Scenario game("PLANNED_ECONOMY:0 SQUAD_SHARE:0.5");
  game.addBase();
  game.addMany(20, Tank, kHome);
  game.run(3);
  std::set<int> ordered;
  for (const Order& order : game.log) ordered.insert(order.unit);
  CHECK(ordered.size() >= 8);
  CHECK(ordered.size() <= 12);
  CHECK(game.ordersTo(Action::Move) == game.log.size());
}

TEST_CASE("an army that the team was given at the start is not sent against the enemy's like one") {
  for (bool beganAlike : {false, true}) {
    Scenario game;
    game.world.beganAlike = beganAlike;
    const Body& tank = game.add(Tank, kHome);
    CHECK(game.within(90, [&] { return tank.distanceTo(kTheirHome) < 800; }) == !beganAlike);
  }
}

TEST_CASE("fighters go along with a strike") {
  Scenario game;
  game.addMany(3, Gunship, kHome);
  const Body& fighter = game.add(Fighter, kHome);
  game.add(BotLab, kTheirHome, kEnemy).health = 1e5;
  game.seesAll = true;
  CHECK(game.within(40, [&] { return fighter.distanceTo(kTheirHome) < 800; }));
}

TEST_CASE("a strike allows for fighters that are far from its goal") {
  for (int fighters : {0, 8}) {
    Scenario game;
    const Body& gunship = game.add(Gunship, kHome);
    game.add(Mine, {3000, 200}, kEnemy);
    game.addMany(fighters, Fighter, {3800, 3900}, kEnemy);
    game.seesAll = true;
    CHECK(game.within(60, [&] { return gunship.place.x > 2500; }) == (fighters == 0));
  }
}

TEST_CASE("a unit on the seabed fears the towers on the shore") {
  Scenario game;
  Body& tank = game.add(Tank, kMiddle);
  tank.layer = kUnderwater;
  game.addMany(4, Tower, kTheirHome, kEnemy);
  game.seesAll = true;
  CHECK_FALSE(game.within(90, [&] { return tank.distanceTo(kTheirHome) < 400; }));
}

}  // namespace cbr::planner
