#include "planner/paths.hpp"

#include <deque>

namespace cbr::planner {
namespace {

float cellSideFor(const Map& map) {
  const float side = std::max(kSmallestPathCell, std::sqrt(map.size.x * map.size.z / kMostPathCells));
  return std::ceil(side / map.heights.side) * map.heights.side;
}

// For each square of the terrain, the cell whose largest piece of ground it is part of, or -1.
Grid<int> largestPieces(const Grid<int>& regions, const Grid<char>& cells, std::vector<Point>& anchors) {
  Grid<int> owners = regions;
  std::vector<int> cellOf(regions.count());
  for (int square = 0; square < regions.count(); ++square)
    cellOf[square] = regions.cells[square] ? cells.indexOf(regions.centreOf(square)) : -1,
    owners.cells[square] = -1;
  std::vector<std::vector<int>> largest(cells.count());
  for (int first = 0; first < regions.count(); ++first) {
    const int cell = cellOf[first];
    if (cell < 0) continue;
    auto piece =
        regions.flood(first, [&](int square) { return cellOf[square] == cell && (cellOf[square] = -1); });
    if (piece.size() > largest[cell].size()) largest[cell] = std::move(piece);
  }
  for (int cell = 0; cell < cells.count(); ++cell) {
    Point sum;
    for (int square : largest[cell]) owners.cells[square] = cell, sum = sum + regions.centreOf(square);
    if (!largest[cell].empty()) anchors[cell] = sum * (1.0f / largest[cell].size());
  }
  return owners;
}

}  // namespace

Paths::Paths(const Map& map, const Terrain& terrain)
    : cells(map.size, cellSideFor(map)), map_(map), terrain_(terrain) {}

Paths::Graph& Paths::graphOf(const UnitType& type) const {
  const auto [entry, isNew] = graphs_.try_emplace(terrain_.moveClassOf(type));
  Graph& graph = entry->second;
  if (!isNew) return graph;
  const int count = cells.count(), columns = cells.columns;
  graph.edges.resize(count);
  for (int cell = 0; cell < count; ++cell) graph.anchors.push_back(cells.centreOf(cell));
  const Grid<int> owners = largestPieces(
      type.flies() ? Grid<int>(map_.size, cells.side, 1) : terrain_.regions(type), cells, graph.anchors);
  std::vector<char> east(count), south(count);  // whether the cell is open to that side
  for (int square = 0; square < owners.count(); ++square) {
    const int cell = owners.cells[square], below = square + owners.columns;
    if (cell < 0) continue;
    if ((square + 1) % owners.columns && owners.cells[square + 1] == cell + 1) east[cell] = true;
    if (below < owners.count() && owners.cells[below] == cell + columns) south[cell] = true;
  }
  const auto join = [&](int a, int b) {
    const bool hurts = terrain_.harms(type, graph.anchors[a]) || terrain_.harms(type, graph.anchors[b]);
    const float length = cells.centreOf(a).distanceTo(cells.centreOf(b)) * (hurts ? kHarmfulWay : 1);
    graph.edges[a].emplace_back(b, length), graph.edges[b].emplace_back(a, length);
  };
  for (int cell = 0; cell < count; ++cell) {
    if (east[cell]) join(cell, cell + 1);
    if (south[cell]) join(cell, cell + columns);
    if (east[cell] && south[cell] && south[cell + 1] && east[cell + columns])
      join(cell, cell + columns + 1), join(cell + 1, cell + columns);
  }
  return graph;
}

// The steps are of nearly one length, so a plain queue is quicker than Dijkstra's heap.
Paths::Field Paths::spread(const Graph& graph, int origin, const Grid<float>* threat, float tolerance) const {
  Field field(cells.count(), kAnywhere);
  field[origin] = 0;
  for (std::deque<int> open{origin}; !open.empty(); open.pop_front()) {
    const int cell = open.front();
    for (const auto& [next, length] : graph.edges[cell])
      if (field[cell] + length + 1 < field[next] &&
          (!threat || threat->cells[next] <= std::max(tolerance, threat->cells[cell])))
        field[next] = field[cell] + length, open.push_back(next);
  }
  return field;
}

const Paths::Field& Paths::fieldFrom(Graph& graph, int origin) const {
  Field& field = graph.fields[origin];
  if (field.empty()) field = spread(graph, origin, nullptr, 0);
  return field;
}

std::vector<int> Paths::wayBack(const Graph& graph, const Field& field, int cell) const {
  if (field[cell] == kAnywhere) return {};
  std::vector<int> way{cell};
  while (field[cell] > 0) {
    // Of equally short ways it takes the straightest, as the engine would.
    const int from = cell;
    float least = kAnywhere;
    for (const auto& [next, length] : graph.edges[from]) {
      const float total =
          field[next] + length - cells.centreOf(next).distanceTo(cells.centreOf(way[0])) / 100;
      if (field[next] < field[from] && total < least) least = total, cell = next;
    }
    way.push_back(cell);
  }
  return way;
}

float Paths::length(const UnitType& type, Point origin, Point to) const {
  const float straight = origin.distanceTo(to);
  if (type.flies() || !type.moves() || straight < cells.side) return straight;
  const int first = cells.indexOf(origin), last = cells.indexOf(to);
  const float walked = fieldFrom(graphOf(type), first)[last];
  if (walked == kAnywhere) return kUnknownDetour * straight;
  // Only what the terrain adds is taken from the grid, whose own steps are longer than a straight line.
  const Point way = cells.centreOf(last) - cells.centreOf(first);
  const auto [shorter, longer] = std::minmax({std::abs(way.x), std::abs(way.z)});
  return straight + std::max(walked - longer - (float(M_SQRT2) - 1) * shorter, 0.0f);
}

Point Paths::narrows(const UnitType& type, Point origin, Point to, float first, float last) const {
  Graph& graph = graphOf(type);
  const Field &out = fieldFrom(graph, cells.indexOf(origin)), &back = fieldFrom(graph, cells.indexOf(to));
  const float whole = out[cells.indexOf(to)];
  Point best = origin + (to - origin) * first;
  if (whole == kAnywhere) return best;
  std::map<int, int> room;  // the cells on fairly short ways, by their distance from the origin
  for (int cell = 0; cell < cells.count(); ++cell)
    if (out[cell] + back[cell] < kFairDetour * whole) ++room[out[cell] / (2 * cells.side)];
  float least = kAnywhere;
  for (int cell : wayBack(graph, back, cells.indexOf(origin))) {
    // The army waits on its own side of the narrows, where it has room and the enemy has none.
    const int ahead = room[out[cell] / (2 * cells.side) + 1];
    if (out[cell] >= first * whole && (least == kAnywhere || (out[cell] <= last * whole && ahead < least)))
      best = graph.anchors[cell], least = ahead * kClearlyNarrower;
  }
  return best;
}

std::optional<Point> Route::stepTo(Point goal) {
  const float tolerance = std::max(tolerance_, threat_[goal]);
  if (!unit_.type->moves()) return goal;
  Paths::Graph& graph = paths_.graphOf(*unit_.type);
  const int origin = threat_.indexOf(unit_.place), last = threat_.indexOf(goal);
  const Paths::Field& plain = paths_.fieldFrom(graph, origin);
  std::vector<int> way = paths_.wayBack(graph, plain, last);
  const auto leadsIntoDanger = [&](int cell, int before) {
    return threat_.cells[cell] > std::max(tolerance, threat_.cells[before]);
  };
  // On open ground a unit walks straight, which the grid's steps only come near.
  if (const float straight = unit_.distanceTo(goal);
      paths_.length(*unit_.type, unit_.place, goal) < straight + 1) {
    way.clear();
    for (float gone = 0; gone < straight; gone += threat_.side / 2)
      way.push_back(threat_.indexOf(towards(goal, unit_.place, gone)));
    way.push_back(origin);
  }
  if (std::adjacent_find(way.begin(), way.end(), leadsIntoDanger) == way.end()) return goal;

  Paths::Field& safe = safe_[tolerance];
  if (safe.empty()) safe = paths_.spread(graph, origin, &threat_, tolerance);
  if (safe[last] > kLongestDetour * (plain[last] + kWaypointCells * threat_.side)) return std::nullopt;
  way = paths_.wayBack(graph, safe, last);
  return way.size() <= kWaypointCells ? goal : graph.anchors[way[way.size() - 1 - kWaypointCells]];
}

}  // namespace cbr::planner
