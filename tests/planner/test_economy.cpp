#include "scenario.hpp"
#include "shim/metal_spots.hpp"

namespace cbr::planner {

TEST_CASE("a commander opens with mines, power and a factory") {
  Scenario game;
  SUBCASE("with a full store") {}
  SUBCASE("with a tiny store") { game.world.metal = game.world.energy = {100, 100}; }
  game.add(Commander, kHome);
  CHECK(game.within(45, [&] { return game.count(Mine) > 0; }));
  CHECK(game.within(300, [&] { return game.fighters() >= 3; }));
  CHECK(game.count(Mine) >= 3);
  CHECK(game.count(Plant) >= 1);
}

TEST_CASE("on a map that is all metal, the mines leave time and room for an army") {
  Scenario game;
  game.world.spots = findSpots(Grid<short>(game.world.map.size, 16, 200), 80);
  game.add(Commander, kHome);
  CHECK(game.within(180, [&] { return game.fighters() >= 3; }));
  CHECK(game.count(Mine) >= 3);
}

TEST_CASE("spots that appear during the match are mined") {
  Scenario game;
  game.addBase();
  game.world.spots.clear();
  game.run(10);
  game.world.spots = {{kHome + Point{0, 600}}};
  CHECK(game.begins(Mine, 60));
}

TEST_CASE("the army waits for a mine that gets no metal") {
  Scenario game("ATTACK_MINUTE:120 INCOME_PER_BUILDER:20");
  const int factory = game.addBase().id;
  game.addMany(3, Mason, kHome + Point{0, 400});
  game.world.spots = {{kHome + Point{0, 600}}};
  REQUIRE(game.begins(Mine, 30));
  Body& site = *game.ours(Mine).back();
  const auto starve = [&] { return site.progress = 0.01f, game.world.metal.stock = 0, false; };
  game.within(65, starve);
  const int ordered = game.ordersTo(Action::Produce, factory);
  CHECK(ordered > 0);
  game.bodies.at(factory).queue.clear();
  game.within(20, starve);
  CHECK(game.ordersTo(Action::Produce, factory) == ordered);
  CHECK(game.within(60, [&] { return game.ordersTo(Action::Produce, factory) > ordered; }));
}

TEST_CASE("an opening with many mines does not put the first factory into the middle of the map") {
  Scenario game("OPENING_MINES:5");
  game.world.spots = {{kHome + Point{0, 150}},
                      {kHome - Point{0, 150}},
                      {kHome + Point{150, 0}},
                      {kHome + Point{600, 0}},
                      {kHome + Point{1200, 0}}};
  game.add(Commander, kHome);
  const auto factory = [&] {
    return std::find_if(game.bodies.begin(), game.bodies.end(),
                        [](const auto& entry) { return entry.second.is(Role::Factory); });
  };
  REQUIRE(game.within(240, [&] { return factory() != game.bodies.end(); }));
  CHECK(game.count(Mine) == 4);
  CHECK(factory()->second.distanceTo(kHome) < 900);
}

TEST_CASE("a helper's order to guard is given once, since each one interrupts it") {
  Scenario game("INCOME_PER_BUILDER:20");
  const int factory = game.addBase().id, commander = game.ours(Commander)[0]->id;
  game.addMany(4, Plant, kHome + Point{-300, 400});
  game.world.spots.clear(), game.world.metal.stock = 300;
  game.forbid({Tower, Mast, Converter});
  game.run(20);
  CHECK(game.ordersTo(Action::Guard, commander, factory) == 1);
}

TEST_CASE("a new builder leaves its factory before a job within its reach") {
  Scenario game;
  const Point factory = game.add(BotLab, kHome).place;
  game.add(Plant, factory + Point{0, -140}).progress = 0;
  const Body& mason = game.add(Mason, factory);
  CHECK(game.within(2, [&] { return mason.distanceTo(factory) > 48; }));
}

TEST_CASE("a new army gets its factory, and the old one works until that stands") {
  Scenario game("PREFER_RAIDERS:1 PREFER_TECHNOLOGY:-1 ATTACK_MINUTE:120");
  game.addBase();
  game.run(60);
  REQUIRE(game.count(Raider) > 0);
  REQUIRE(game.count(TankYard) == 0);
  game.world.strategy.setAll("PREFER_RAIDERS:0 PREFER_ARTILLERY:1");
  REQUIRE(game.begins(TankYard, 30));

  Body& yard = *game.ours(TankYard)[0];
  const auto walkers = [&] { return game.count(Raider) + game.count(Rocketeer); };
  const int before = walkers();
  CHECK(game.within(120, [&] { return yard.progress = 0, walkers() >= before + 2; }));
  yard.progress = 1;
  const int atSwitch = walkers();
  CHECK(game.within(240, [&] { return game.count(Mortar) >= 4; }));
  CHECK(walkers() <= atSwitch + 2);
}

TEST_CASE("a liking for a unit type is followed, whatever the planner thinks of its worth") {
  const auto armyWith = [](const std::string& likings) {
    Scenario game("PREFER_TECHNOLOGY:-1 ATTACK_MINUTE:120 " + likings);
    game.world.types[Rocketeer].name = "poor-rocketeer";
    game.world.types[Rocketeer].health /= 10;
    game.world.types[Raider].name = "raider";
    game.addBase();
    game.forbid({TankYard, Airfield, HoverYard});
    game.run(240);
    return std::pair(game.count(Raider), game.count(Rocketeer));
  };
  const auto [usual, seldom] = armyWith("");
  CHECK(usual > 3 * seldom);
  const auto [few, many] = armyWith("PREFER_UNIT_POOR_ROCKETEER:1");
  CHECK(many > 5 * few);
  const auto [raiders, rocketeers] = armyWith("PREFER_UNIT_POOR_ROCKETEER:1 PREFER_UNIT_RAIDER:1");
  CHECK(std::min(raiders, rocketeers) >= (raiders + rocketeers) / 4);
  CHECK(armyWith("PREFER_UNIT_RAIDER:-1").first < usual / 4);
  const auto [overruled, named] = armyWith("PREFER_RAIDERS:1 PREFER_UNIT_POOR_ROCKETEER:0.6");
  CHECK(named > 5 * overruled);
  const auto [quick, ranged] = armyWith("PREFER_RAIDERS:1 PREFER_LONG_RANGE:1");
  CHECK(std::min(quick, ranged) >= (quick + ranged) / 4);
}

TEST_CASE("a team that may have only a small army builds no second factory, and no mines for a full store") {
  Scenario game("ARMY_BUDGET:300 ATTACK_MINUTE:120 PREFER_TECHNOLOGY:1");
  game.addBase();
  game.addMany(6, Raider, kHome);
  const int mines = game.count(Mine);
  game.within(240, [&] { return game.world.metal.stock = game.world.metal.storage, false; });
  CHECK(game.count(BotLab) + game.count(TankYard) + game.count(Works) == 1);
  CHECK(game.count(Mine) == mines);
}

TEST_CASE("in a held game the army outgrows its budget until it could stop the enemy's") {
  const auto armyAgainst = [](int enemies) {
    Scenario game("ARMY_BUDGET:200 ATTACK_MINUTE:120 COMMANDER_PRIORITY:-1 COMMANDER_GUARD:1");
    game.seesAll = true;
    game.addBase();
    game.addMany(enemies, Raider, kTheirHome, kEnemy);
    game.run(240);
    return game.fighters();
  };
  CHECK(armyAgainst(0) <= 3);
  const int answer = armyAgainst(8);
  CHECK(answer >= 6);
  CHECK(answer <= 12);
}

TEST_CASE("with a liking for technology, mines are upgraded and the next level's army is built") {
  Scenario game("PREFER_TECHNOLOGY:1 ATTACK_MINUTE:120 ARMY_LIMIT:12");
  game.addBase();
  CHECK(game.within(600, [&] { return game.count(RichMine) >= 3 && game.count(Heavy) > 0; }));
}

TEST_CASE("an upgraded mine takes the old one's place") {
  Scenario game;
  game.world.metal.stock = 600;
  game.add(Works, kHome + Point{0, 900});
  game.add(Commander, kHome + Point{100, 900});
  game.world.spots = {{kHome}};
  game.add(Mine, kHome);
  game.add(Engineer, kHome + Point{0, -100});
  game.addMany(4, Plant, {100, 100});
  REQUIRE(game.within(60, [&] { return game.world.metal.stock = 600, game.count(Mine) == 0; }));
  REQUIRE(game.within(5, [&] { return game.world.metal.stock = 600, game.count(RichMine) == 1; }));
  CHECK(game.ours(RichMine)[0]->distanceTo(kHome) < 30);
}

TEST_CASE("nobody repairs a mine that is being taken down") {
  Scenario game;
  game.add(Works, kHome + Point{0, 900});
  game.world.spots = {{kHome}};
  const int mine = game.add(Mine, kHome).id;
  game.add(Commander, kHome + Point{100, 900});
  game.add(Engineer, kHome + Point{0, -500});
  game.add(Crane, kHome + Point{200, 0});
  game.addMany(4, Plant, {100, 100});
  REQUIRE(game.within(
      90, [&] { return game.world.metal.stock = 600, game.ordersTo(Action::ReclaimUnit, 0, mine) > 0; }));
  game.bodies.at(mine).health /= 2;
  game.run(5);
  CHECK(game.ordersTo(Action::Repair, 0, mine) == 0);
}

TEST_CASE("a mine that would not be rebuilt is not torn down") {
  Scenario game;
  game.addBase(Works);
  SUBCASE("it stands on no known spot") { game.world.spots.clear(); }
  SUBCASE("it stands on a field, and metal is not short") {
    for (Spot& spot : game.world.spots) spot.isOfField = true;
  }
  game.add(Engineer, kHome + Point{0, -100});
  game.world.metal.stock = 600;
  CHECK_FALSE(game.within(30, [&] { return game.world.metal.stock = 600, game.count(Mine) < 3; }));
}

TEST_CASE("build power is added when metal piles up, and not while it is short") {
  const auto buildPowerWith = [](int mines, float stock) {
    Scenario game("PREFER_TECHNOLOGY:-1 ATTACK_MINUTE:120");
    game.addBase();
    game.addMany(mines, Mine, {100, 100});
    game.addMany(8, Plant, {100, 3000});
    game.world.metal.stock = stock;
    game.run(60);
    return game.count(Crane) + game.count(BotLab) + game.count(TankYard) + game.count(Airfield) +
           game.count(HoverYard);
  };
  CHECK(buildPowerWith(0, 0) == 1);
  CHECK(buildPowerWith(30, 1000) >= 3);
}

TEST_CASE("power is added before the energy runs out") {
  Scenario game("ATTACK_MINUTE:120");
  game.addBase();
  game.addMany(14, Mine, {100, 100});
  game.world.energy = {3000, 3000};
  REQUIRE(game.begins(Plant, 120));
  CHECK(game.world.energy.stock > 300);
}

TEST_CASE("a plant that needs a vent is built on one") {
  Scenario game("ATTACK_MINUTE:120");
  game.addBase();
  game.addMany(14, Mine, {100, 100});
  game.world.types[Plant].needsVent = true, game.world.vents = {kHome + Point{0, 500}};
  REQUIRE(game.begins(Plant, 120));
  CHECK(game.ours(Plant).back()->distanceTo(game.world.vents[0]) < 30);
  CHECK_FALSE(game.begins(Plant, 30));
}

TEST_CASE("exposed mines get a tower that is cheap enough to pay") {
  for (float price : {90, 2000}) {
    Scenario game("ATTACK_MINUTE:120");
    game.addBase();
    game.world.types[Tower].metal = price, game.world.types[Tower].buildTime = 12 * price,
    game.world.spots.clear();
    game.addMany(3, Mine, {1700, 2048});
    game.add(Mason, {1500, 2048});
    const auto isByMines = [](const Body* tower) { return tower->distanceTo({1750, 2048}) < 350; };
    game.run(45);
    const auto towers = game.ours(Tower);
    CHECK(std::any_of(towers.begin(), towers.end(), isByMines) == (price == 90));
  }
}

TEST_CASE("a factory makes the builder that the waiting jobs need") {
  Scenario game("ATTACK_MINUTE:120");
  UnitType& other = game.world.types[Ferry] = game.world.types[Engineer];
  other.id = Ferry, other.metal /= 2, other.builds = {Mine, Plant, Tower, Mast, Depot};
  game.world.types[Works].builds.push_back(Ferry);
  game.addBase(Works);
  game.addMany(4, Plant, {100, 100});
  game.world.spots.resize(5), game.world.metal = {500, 1000, 11}, game.world.energy.income = 690;
  game.run(2);
  CHECK(game.count(Engineer) == 1);
}

TEST_CASE("at the team's limit nothing more is ordered") {
  Scenario game;
  game.addBase();
  game.world.unitLimit = game.bodies.size() + 3;
  game.run(90);
  CHECK(game.bodies.size() == game.world.unitLimit);
}

TEST_CASE("a team that is taken over late has not earned its present income all along") {
  Scenario game("ATTACK_MINUTE:120");
  game.addBase();
  game.add(Mason, kHome + Point{0, 300});
  game.world.frame = 60 * kMinute, game.world.metal.income = 11;
  CHECK_FALSE(game.begins(Works, 120));
}

TEST_CASE("converters are switched off while energy is short, and on again") {
  Scenario game;
  game.add(Converter, kHome);
  for (bool isFull : {false, true}) {
    game.world.energy.stock = isFull * game.world.energy.storage;
    game.run(3);
    REQUIRE(game.ordersTo(Action::Switch) > 0);
    CHECK(game.log.back().target == isFull);
  }
}

TEST_CASE("a wreck is found among thousands of trees") {
  Scenario game;
  game.addBase();
  game.world.spots.clear(), game.world.metal.stock = 0;
  for (int tree = 1; tree <= 3000; ++tree)
    game.features.push_back({tree, Point{float(tree % 60), float(tree / 60)} * 10 + Point{300, 2300}});
  game.features.push_back({5000, {600, 2550}, 300});
  game.add(Mason, {600, 2400});
  CHECK(game.within(10, [&] { return game.ordersTo(Action::ReclaimFeature, 0, 5000); }));
  CHECK(game.ordersTo(Action::ReclaimFeature) == 1);
}

TEST_CASE("what blocks a factory's door is cleared, whichever way it faces") {
  for (int facing = 0; facing < 4; ++facing) {
    for (bool isReclaimable : {true, false}) {
      CAPTURE(facing);
      CAPTURE(isReclaimable);
      Scenario game;
      Body& factory = game.addBase();
      factory.facing = facing;
      const Point ahead = std::array<Point, 4>{{{0, 70}, {70, 0}, {0, -70}, {-70, 0}}}[facing];
      game.features = {{1, factory.place + ahead, 0, 16, true, isReclaimable},
                       {2, factory.place - ahead, 0, 16, true, isReclaimable}};
      game.run(15);
      REQUIRE(game.features.size() == 1);
      CHECK(game.features[0].id == 2);
      CHECK(game.ours(Commander)[0]->queue.at(0).action != Action::AttackGround);
    }
  }
}

TEST_CASE("builders of another kind do not stand in for those of an advanced factory") {
  Scenario game("PREFER_TECHNOLOGY:-1 ATTACK_MINUTE:120");
  // Another dear factory makes the first level's builder, and one like it that no other factory makes.
  Catalogue& types = game.world.types;
  types[Ferry] = types[Mason], types[Ferry].id = Ferry;
  types[HoverYard].metal = 1500, types[HoverYard].builds = {Hovercraft, Mason, Ferry};
  game.forbid({Airfield});
  game.addBase(HoverYard);
  game.addMany(3, Ferry, kHome);
  game.add(Works, kHome + Point{0, 400});
  game.run(240);
  CHECK(game.count(Engineer) > 0);
  CHECK(game.count(Mason) <= 4);
}

TEST_CASE("a factory is put by an outlying mine once the base has no room") {
  Scenario game("PREFER_TECHNOLOGY:-1 ATTACK_MINUTE:120 PREFER_ARTILLERY:1");
  game.addBase();
  game.add(Mine, game.world.spots[6].place);
  game.add(Mason, kHome);
  game.world.canBuild = [&](const UnitType& type, Point place, int) {
    return type.role != Role::Factory || place.distanceTo(kHome) > 1100;
  };
  CHECK(game.within(120, [&] { return game.world.metal.stock = 1000, game.count(TankYard) > 0; }));
}

TEST_CASE("a slow unit loses its appeal if the enemy is far away") {
  const auto shareOfSlow = [](float pace) {
    Scenario game("PREFER_TECHNOLOGY:-1 ATTACK_MINUTE:120 SPEED_WORTH:0");
    game.world.types[Raider].speed *= pace, game.world.types[Rocketeer].speed *= pace;
    game.addBase();
    game.forbid({TankYard, Airfield, HoverYard});
    game.run(240);
    return float(game.count(Rocketeer)) / (game.count(Raider) + game.count(Rocketeer));
  };
  CHECK(shareOfSlow(0.2f) < shareOfSlow(1) / 2);
}

}  // namespace cbr::planner
