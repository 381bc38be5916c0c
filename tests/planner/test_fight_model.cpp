#include "scenario.hpp"

namespace cbr::planner {
namespace {

Force many(int count, const UnitType& type) {
  Force force;
  force.add(Unit{0, &type, {}, type.health, 1, type.flies() ? kAir : kSurface}, count);
  return force;
}

}  // namespace

TEST_CASE("odds tell how much larger the enemy could be") {
  const UnitType tank = madeUpGame()[Tank];
  CHECK(oddsOf(many(10, tank), many(10, tank)) == doctest::Approx(1).epsilon(0.1));
  CHECK(oddsOf(many(20, tank), many(10, tank)) == doctest::Approx(2).epsilon(0.1));
  CHECK(oddsOf(many(10, tank), many(30, tank)) == doctest::Approx(1 / 3.0).epsilon(0.1));
  CHECK(oddsOf(many(1, tank), {}) > 5);
  CHECK(oddsOf({}, many(1, tank)) == 0);
}

TEST_CASE("armour, range, speed and blast each decide an otherwise equal fight") {
  UnitType ours = madeUpGame()[Tank], theirs = ours;
  SUBCASE("armour") { ours.armour = 1, theirs.weapons[0].damages.push_back(40); }
  SUBCASE("range") { ours.weapons[0].range = ours.against[kSurface].range = 700; }
  SUBCASE("speed, against slow shots") {
    ours.weapons[0].flight = theirs.weapons[0].flight = 4, ours.speed *= 8;
  }
  SUBCASE("blast") { ours.weapons[0].blast = 100; }
  SUBCASE("a blast on dying") { ours.explosion = {0, 0, 400, 0, {500}, ~0, {true}}; }
  CHECK(oddsOf(many(10, ours), many(10, theirs)) > 1.2);
  CHECK(oddsOf(many(10, theirs), many(10, ours)) < 1 / 1.2);
}

TEST_CASE("what cannot shoot back loses, whatever it costs") {
  const Catalogue types = madeUpGame();
  CHECK(oddsOf(many(1, types[Mortar]), many(3, types[Tower])) > 5);
  CHECK(oddsOf(many(20, types[Heavy]), many(2, types[Gunship])) < 0.1);
}

TEST_CASE("in a battle, a squad beats a weaker attacker and gets away from a stronger one") {
  for (int attackers : {2, 16}) {
    CAPTURE(attackers);
    Scenario game;
    game.isBattle = game.seesAll = true;
    game.addMany(6, Raider, kMiddle);
    game.addMany(attackers, Tank, kMiddle + Point{900, 0}, kEnemy);
    for (auto& [id, body] : game.bodies)
      if (body.team == kEnemy) body.march = kMiddle;
    game.run(40);
    const auto isEnemy = [](const auto& entry) { return entry.second.team == kEnemy; };
    CHECK(std::count_if(game.bodies.begin(), game.bodies.end(), isEnemy) == (attackers == 2 ? 0 : attackers));
    CHECK(game.count(Raider) >= (attackers == 2 ? 3 : 6));
  }
}

TEST_CASE("a few guards meet a raid, and the rest of the army stays") {
  Scenario game("ATTACK_MINUTE:120");
  game.isBattle = game.seesAll = true;
  game.addMany(16, Tank, kHome + Point{700, 0});
  game.add(Mine, {600, 3600});
  game.run(10);
  const int raider = game.add(Raider, {1000, 3600}, kEnemy).id;
  REQUIRE(game.within(40, [&] { return !game.lives(raider); }));
  const auto tanks = game.ours(Tank);
  CHECK(std::count_if(tanks.begin(), tanks.end(), [](Body* tank) { return tank->place.z > 2800; }) <= 3);
}

TEST_CASE("units hold their fire near a commander that is spared, until the stance changes") {
  Scenario game("COMMANDER_PRIORITY:-1");
  const Body& tank = game.add(Tank, kMiddle);
  game.add(Commander, kMiddle + Point{300, 0}, kEnemy);
  game.step();
  CHECK(tank.holdsFire);
  game.world.strategy.setAll("COMMANDER_PRIORITY:0");
  game.step();
  CHECK_FALSE(tank.holdsFire);
}

TEST_CASE("an army gives up a building that cannot be hurt") {
  Scenario game;
  game.addMany(4, Tank, kMiddle);
  game.add(Works, kMiddle + Point{400, 0}, kEnemy).isImmune = true;
  const int factory = game.add(BotLab, kTheirHome, kEnemy).id;
  CHECK(game.within(120, [&] { return !game.lives(factory); }));
}

TEST_CASE("a commander steps aside when something unseen hurts it") {
  Scenario game;
  game.addBase();
  game.run(5);
  Body& commander = *game.ours(Commander)[0];
  const Point shelled = commander.place;
  commander.health -= 300;
  CHECK(game.within(8, [&] { return commander.distanceTo(shelled) > 200; }));
}

}  // namespace cbr::planner
