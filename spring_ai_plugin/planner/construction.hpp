// The things that a builder can begin. Each function gives the order if it is called for, and tells whether
// it did.
#pragma once

#include "planner/sites.hpp"

namespace cbr::planner {

class Construction : Module {
 public:
  explicit Construction(State& state) : Module(state), sites(state) {}

  bool opening(const Unit& builder);
  bool mine(const Unit& builder, float farthest);
  // It takes two steps: the builder reclaims an old mine, and then builds its richest on the nearest spot.
  bool betterMine(const Unit& builder);
  bool richestMine(const Unit& builder, float farthest);
  bool power(const Unit& builder, Point place);
  // Once the spots are taken, this is the only way for the income to grow.
  bool powerToConvert(const Unit& builder, Point place);
  // For an army that no factory of the team can build, or for the next level of technology.
  bool newKindOfFactory(const Unit& builder, Point home);
  bool buildPower(const Unit& builder, Point home);
  bool tower(const Unit& builder, float farthest);
  bool airDefence(const Unit& builder, float farthest);
  bool radar(const Unit& builder);
  bool storageOrConverter(const Unit& builder);

  Sites sites;

 private:
  bool build(const Unit& builder, Point place, const std::function<double(const UnitType&)>& rating);
  bool plant(const Unit& builder, Point place);
  double factoryRating(const UnitType& type) const;
  std::vector<const UnitType*> minesOf(const Unit& builder) const;
  std::optional<Point> leastDefended(const Unit& builder, float farthest, Role tower) const;
};

}  // namespace cbr::planner
