// Where a building goes.
#pragma once

#include "planner/state.hpp"

namespace cbr::planner {

// A rectangle along the map's axes.
struct Plot {
  Point centre, half;

  static Plot of(const UnitType& building, Point centre, int facing);
  // The ground that a factory's products leave by.
  static Plot doorOf(const UnitType& factory, Point centre, int facing);
  bool overlaps(const Plot& other, float gap = 0) const;
};

class Sites : Module {
 public:
  using Module::Module;

  // Each gives an order to build, if it finds room.
  std::optional<Order> near(const Unit& builder, const UnitType& building, Point place);
  std::optional<Order> on(const Unit& builder, const UnitType& building, Point spot, bool isOfField) const;
  bool isTaken(Point spot, int builder) const;
  bool isSafe(Point place) const;
  bool mayWorkAt(const Unit& builder, Point place) const;
  // Spots that the builders may take, outside fields.
  int freeSpots() const;

 private:
  struct Neighbour {
    Plot plot;
    float gap;
    bool isFactory = false;
  };

  std::optional<Order> search(const Unit& builder, const UnitType& building, Point place) const;
  std::vector<Neighbour> neighbours(Point place, float radius) const;
  bool hasWayOut(const UnitType& factory, Point site, int facing) const;

  std::map<std::pair<int, int>, int> crowdedUntil_;  // by type, and by cell of the grid of sight
};

}  // namespace cbr::planner
