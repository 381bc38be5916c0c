#include "scenario.hpp"

namespace cbr::planner {
namespace {

constexpr Point kAllysHome{600, 3600};
using Lines = std::vector<std::string>;

// Doctest plays a scenario once for each of these.
bool withAndWithoutTeamPlay(Scenario& game) {
  SUBCASE("with team play") { game.world.playsAsTeam = true; }
  SUBCASE("without") { game.world.playsAsTeam = false; }
  return game.world.playsAsTeam;
}

bool getsTo(Scenario& game, Type type, Point place, float seconds) {
  return game.within(seconds, [&] { return game.ours(type)[0]->distanceTo(place) < 350; });
}

}  // namespace

TEST_CASE("the spots in an ally's base are left to it while it lives") {
  Scenario game;
  const Point theirs = kHome + Point{0, 900};
  game.addBase();
  game.world.spots = {{theirs + Point{100, -100}}, {theirs + Point{-100, 0}}};
  const int ally = game.add(Commander, theirs, kAlly).id;
  game.add(Mason, kHome + Point{0, 500});
  CHECK_FALSE(game.begins(Mine, 40));
  game.destroy(ally);
  CHECK(game.begins(Mine, 60));
}

TEST_CASE("other metal that is nearer to an ally is left to it for some minutes") {
  Scenario game("ATTACK_MINUTE:120");
  const bool isTeam = withAndWithoutTeamPlay(game);
  game.addBase();
  game.world.spots = {{kAllysHome + Point{750, -450}}};
  game.add(Commander, kAllysHome, kAlly);
  game.add(Mason, kHome + Point{400, 800});
  game.world.frame = kAllysHeadStart - kMinute;
  CHECK(game.begins(Mine, 58) == !isTeam);
  if (isTeam) CHECK(game.begins(Mine, 90));
}

TEST_CASE("nothing is built on an ally's ground") {
  Scenario game;
  const bool isTeam = withAndWithoutTeamPlay(game);
  game.add(Commander, kAllysHome, kAlly);
  game.add(Commander, kAllysHome - Point{0, 400});
  game.world.spots.clear();
  REQUIRE(game.begins(Plant, 30));
  CHECK((game.ours(Plant)[0]->distanceTo(kAllysHome) >= kAllysGround) == isTeam);
}

TEST_CASE("an army that is not yet to attack helps an ally whose base is attacked") {
  Scenario game("ATTACK_MINUTE:120");
  const bool isTeam = withAndWithoutTeamPlay(game);
  game.addMany(4, Tank, kHome);
  game.add(Commander, kAllysHome, kAlly);
  const int raider = game.add(Raider, kAllysHome + Point{300, 0}, kEnemy).id;
  CHECK(game.within(45, [&] { return !game.lives(raider); }) == isTeam);
  CHECK(game.chat == (isTeam ? Lines{"Coming to help you in the south-west."} : Lines{}));
}

TEST_CASE("an army joins its ally's attack") {
  Scenario game("ATTACK_MINUTE:120");
  const bool isTeam = withAndWithoutTeamPlay(game);
  const Point front{2800, 3300};
  game.addMany(4, Tank, kHome);
  game.add(Commander, kAllysHome, kAlly);
  game.add(Raider, front, kAlly);
  CHECK_FALSE(getsTo(game, Tank, front, 45));  // one unit is no attack
  game.addMany(6, Tank, front, kAlly);
  game.add(Tower, front + Point{450, 0}, kEnemy);
  CHECK(getsTo(game, Tank, front + Point{100, 0}, 45) == isTeam);
  if (isTeam) CHECK(game.chat.at(0) == "Joining your attack in the south-east.");
}

TEST_CASE("with an ally's army beside it, a squad takes on what it would avoid alone") {
  Scenario game;
  const bool isTeam = withAndWithoutTeamPlay(game);
  game.addMany(2, Tank, kMiddle - Point{700, 0});
  game.addMany(10, Tank, kMiddle - Point{100, 0}, kAlly);
  game.addMany(4, Tower, kMiddle + Point{300, 0}, kEnemy);
  game.run(20);
  CHECK((game.ordersTo(Action::Attack) > 0) == isTeam);
}

TEST_CASE("a mark on the map is answered by going there, and then the army is free again") {
  Scenario game("ATTACK_MINUTE:120");
  const bool isTeam = withAndWithoutTeamPlay(game);
  const Point mark{1500, 400};
  game.addMany(2, Tank, kHome);
  game.add(Commander, kAllysHome, kAlly);
  game.step();
  game.world.mark = mark;
  CHECK(getsTo(game, Tank, mark, 35) == isTeam);
  CHECK(game.chat == (isTeam ? Lines{"On my way to your mark."} : Lines{}));
  game.run(30);
  CHECK(game.ours(Tank)[0]->distanceTo(mark) > 1000);
}

TEST_CASE("a mark that no army can reach is declined") {
  Scenario game("ATTACK_MINUTE:120");
  game.divide(1800, 2300, kWater);
  game.addMany(2, Tank, kHome);
  game.add(Commander, kAllysHome, kAlly);
  game.world.mark = kTheirHome;
  game.run(5);
  CHECK(game.chat == Lines{"I have no army free that can reach your mark."});
}

TEST_CASE("what cannot be spent goes to a partner who is short of it") {
  Scenario game;
  const bool isTeam = withAndWithoutTeamPlay(game);
  game.addBase();
  game.forbid({Mason, Runner, Raider, Rocketeer, Flak, Mine, Plant, Converter, Depot, Mast, Tower, FlakTower,
               BotLab, TankYard, Airfield, Shipyard, HoverYard});
  game.add(Commander, kAllysHome, kAlly);
  game.world.partners = {{kAlly, {900, 1000}, {900, 1000}}};
  game.run(12);
  CHECK(game.gifts.empty());
  game.world.partners[0].metal.stock = 0;
  game.run(5);
  REQUIRE(game.gifts.size() == isTeam);
  if (!isTeam) return;
  CHECK((game.gifts[0].team == kAlly && game.gifts[0].isMetal));
  CHECK(game.gifts[0].amount == doctest::Approx(400));
  game.run(150);
  CHECK(game.chat == Lines{"Sending you metal."});  // once, for many gifts
}

TEST_CASE("what is being spent is kept") {
  Scenario game;
  game.addBase();
  game.add(Commander, kAllysHome, kAlly);
  game.world.partners = {{kAlly, {0, 1000}, {900, 1000}}};
  game.run(30);
  CHECK(game.gifts.empty());
}

}  // namespace cbr::planner
