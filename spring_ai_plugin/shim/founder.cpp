#include "shim/founder.hpp"

#include <deque>
#include <map>
#include <set>
#include <tuple>

namespace cbr {
namespace {

using Makers = std::map<int, std::vector<int>>;  // by product

Makers readMakers(const Engine& engine) {
  Makers makers;
  for (int type = 1, last = engine->getUnitDefs(engine.id, nullptr, 1 << 16); type <= last; ++type)
    for (int product : engine.buildOptions(type)) makers[product].push_back(type);
  return makers;
}

// The nearest type up the build tree that nothing builds. The type itself if there is none.
int rootOf(const Makers& makers, int type) {
  std::set<int> seen{type};
  for (std::deque<int> open{type}; !open.empty(); open.pop_front()) {
    if (!makers.count(open.front())) return open.front();
    for (int maker : makers.at(open.front()))
      if (seen.insert(maker).second) open.push_back(maker);
  }
  return type;
}

}  // namespace

std::optional<Founder> findFounder(const Engine& engine) {
  const int ai = engine.id;
  std::map<int, int> builders;  // one for each type
  for (int unit : engine.units(engine->getTeamUnits))
    if (const int type = engine->Unit_getDef(ai, unit);
        type > 0 && !engine.buildOptions(type).empty() && !engine->Unit_isBeingBuilt(ai, unit))
      builders.emplace(type, unit);
  if (builders.empty()) return std::nullopt;

  const Makers makers = readMakers(engine);
  const auto merit = [&](int type) {
    return std::tuple(!makers.count(type), engine->UnitDef_getSpeed(ai, type) > 0,
                      engine->UnitDef_getCost(ai, type, engine.metal()));
  };
  const auto best = std::max_element(
      builders.begin(), builders.end(),
      [&](const auto& left, const auto& right) { return merit(left.first) < merit(right.first); });
  return Founder{best->second, rootOf(makers, best->first)};
}

}  // namespace cbr
