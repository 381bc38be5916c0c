// How far a unit must walk, and by which way, on a coarse grid.
#pragma once

#include "planner/terrain.hpp"

namespace cbr::planner {

class Paths {
 public:
  using Field = std::vector<float>;  // the length of the way from one cell to each

  Paths(const Map& map, const Terrain& terrain);

  // Many lengths from one origin are cheap. Where the grid is too coarse to show a way, it is a guess.
  float length(const UnitType& type, Point origin, Point to) const;
  // The place on the way, between two shares of its length, at which there is least room to get round.
  Point narrows(const UnitType& type, Point origin, Point to, float first, float last) const;

  const Grid<char> cells;  // only for its shape, which the grids of threat share

 private:
  friend class Route;
  struct Graph {
    std::vector<Point> anchors;  // of each cell: the middle of its largest piece of ground
    std::vector<std::vector<std::pair<int, float>>> edges;
    std::map<int, Field> fields;  // by origin
  };

  Graph& graphOf(const UnitType& type) const;
  const Field& fieldFrom(Graph& graph, int origin) const;
  // It enters no cell whose threat is above both the tolerance and that of the cell before.
  Field spread(const Graph& graph, int origin, const Grid<float>* threat, float tolerance) const;
  // From a cell back to the field's origin. Empty if there is no way.
  std::vector<int> wayBack(const Graph& graph, const Field& field, int cell) const;

  const Map& map_;
  const Terrain& terrain_;
  mutable std::map<Terrain::MoveClass, Graph> graphs_;
};

// The safe ways of one unit from where it stands.
class Route {
 public:
  Route(const Paths& paths, const Unit& unit, const Grid<float>& threat, float tolerance)
      : paths_(paths), unit_(unit), threat_(threat), tolerance_(tolerance) {}

  // The goal itself if the shortest way is safe, else the next place on a detour, and nothing if there is
  // none. The threat at the goal is the caller's to judge.
  std::optional<Point> stepTo(Point goal);

 private:
  const Paths& paths_;
  const Unit& unit_;
  const Grid<float>& threat_;
  const float tolerance_;
  std::map<float, Paths::Field> safe_;  // by tolerance
};

}  // namespace cbr::planner
