#include "shim/metal_spots.hpp"

#include "planner/tuning.hpp"

namespace cbr::planner {
namespace {

template <class Value>
Value median(std::vector<Value> values) {
  std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
  return values[values.size() / 2];
}

// Some maps have a little metal everywhere, beside their spots.
int backgroundOf(const Grid<short>& metal) {
  const int usual = median(metal.cells);
  return *std::max_element(metal.cells.begin(), metal.cells.end()) > 3 * usual ? 2 * usual : 0;
}

}  // namespace

std::vector<Spot> findSpots(const Grid<short>& metal, float mineRadius) {
  const int background = backgroundOf(metal);
  const int spacing = std::ceil(std::max(2 * mineRadius, kFieldSpacing) / metal.side);
  std::vector<bool> isTaken(metal.count());
  std::vector<Spot> spots;
  std::vector<std::pair<float, Point>> patches;  // with their metal
  for (int first = 0; first < metal.count(); ++first) {
    const std::vector<int> patch = metal.flood(first, [&](int cell) {
      return metal.cells[cell] > background && !isTaken[cell] && (isTaken[cell] = true);
    });
    if (patch.empty()) continue;
    float amount = 0;
    Point centre;
    for (int cell : patch) amount += metal.cells[cell];
    for (int cell : patch) centre = centre + metal.centreOf(cell) * (metal.cells[cell] / amount);
    const size_t before = spots.size();
    if (std::any_of(patch.begin(), patch.end(), [&](int cell) {
          return metal.centreOf(cell).distanceTo(centre) > std::max(kLargestSpot / 2, mineRadius);
        }))
      for (int cell : patch)
        if (cell % metal.columns % spacing == spacing / 2 && cell / metal.columns % spacing == spacing / 2)
          spots.push_back({metal.centreOf(cell), true});
    if (spots.size() == before) patches.emplace_back(amount, centre);
  }
  if (patches.empty()) return spots;

  std::stable_sort(patches.begin(), patches.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  const float usual = patches[patches.size() / 2].first;
  for (const auto& patch : patches) {
    const auto isBeside = [&](const Spot& spot) {
      return spot.place.distanceTo(patch.second) < std::max(mineRadius, kSpotRadius);
    };
    if (patch.first >= kPoorestSpot * usual && std::none_of(spots.begin(), spots.end(), isBeside))
      spots.push_back({patch.second, false, patch.first / usual});
  }
  return spots;
}

}  // namespace cbr::planner
