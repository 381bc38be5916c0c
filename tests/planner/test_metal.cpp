#include "scenario.hpp"
#include "shim/metal_spots.hpp"

namespace cbr::planner {
namespace {

constexpr float kMineRadius = 80;

struct Ore : Grid<short> {
  explicit Ore(short everywhere = 0) : Grid({2048, 1024}, 16, everywhere) {}

  void deposit(Point centre, float radius, short amount) {
    for (int cell = 0; cell < count(); ++cell)
      if (centreOf(cell).distanceTo(centre) < radius) cells[cell] = amount;
  }
};

int spotsWithin(const std::vector<Spot>& spots, Point place, float radius) {
  return std::count_if(spots.begin(), spots.end(),
                       [&](const Spot& spot) { return spot.place.distanceTo(place) < radius; });
}

}  // namespace

TEST_CASE("a bare map has no spots") { CHECK(findSpots(Ore(), kMineRadius).empty()); }

TEST_CASE("each patch of metal gives one spot, at its centre") {
  Ore ore;
  SUBCASE("on bare ground") {}
  SUBCASE("with a little metal everywhere") { ore = Ore(5); }
  SUBCASE("beside a speck") { ore.deposit({1000, 104}, 10, 20); }
  const std::vector<Point> patches{{300, 300}, {1500, 700}, {2030, 1010}};
  for (Point patch : patches) ore.deposit(patch, 40, 200);
  const auto spots = findSpots(ore, kMineRadius);
  CHECK(spots.size() == patches.size());
  for (Point patch : patches) CHECK(spotsWithin(spots, patch, 20) == 1);
}

TEST_CASE("two patches that one mine drains give one spot") {
  Ore ore;
  ore.deposit({296, 296}, 10, 200), ore.deposit({328, 296}, 10, 200);
  CHECK(findSpots(ore, kMineRadius).size() == 1);
}

TEST_CASE("a field gives many spots, whose mines do not share their metal") {
  Ore ore;
  SUBCASE("the whole map") { ore = Ore(100); }
  SUBCASE("a part of it") { ore.deposit({1000, 500}, 400, 100); }
  const auto spots = findSpots(ore, kMineRadius);
  CHECK(spots.size() >= 10);
  for (const Spot& spot : spots) {
    CHECK((spot.isOfField && ore[spot.place] > 0));
    CHECK(spotsWithin(spots, spot.place, 2 * kMineRadius - 1) == 1);
  }
}

}  // namespace cbr::planner
