// The strategy parameters of one team. parameters.inc is generated from casebase/domain/parameters.py.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <sstream>
#include <string>
#include <string_view>

namespace cbr {

enum Parameter {
#define SETTING(name, ...) name,
#define STEERING SETTING
#include "parameters.inc"
#undef SETTING
#undef STEERING
  kParameterCount
};

struct ParameterRange {
  const char* name;
  bool whole;
  double low, high, neutral;
};

constexpr std::array<ParameterRange, kParameterCount> kParameters = {{
#define SETTING(name, ...) {#name, __VA_ARGS__},
#define STEERING SETTING
#include "parameters.inc"
#undef SETTING
#undef STEERING
}};

// A unit type's name follows, so each game has its own parameters of this kind.
constexpr std::string_view kLikingPrefix = "PREFER_UNIT_";
constexpr size_t kMostLikings = 500;

class Strategy {
 public:
  Strategy() {
    for (size_t i = 0; i < values.size(); ++i) values[i] = kParameters[i].neutral;
  }

  // Clamps the value to its range. Unknown names and NaN are ignored.
  void set(std::string_view name, double value) {
    if (std::isnan(value)) return;
    if (name.substr(0, kLikingPrefix.size()) == kLikingPrefix &&
        (likings.size() < kMostLikings || likings.count(name)))
      likings[std::string(name)] = std::clamp(value, -1.0, 1.0);
    for (size_t i = 0; i < values.size(); ++i) {
      const ParameterRange& range = kParameters[i];
      if (name != range.name) continue;
      values[i] = std::clamp(range.whole ? std::round(value) : value, range.low, range.high);
    }
  }

  // From NAME:VALUE pairs, separated by spaces.
  void setAll(const std::string& text) {
    std::istringstream pairs(text);
    pairs.imbue(std::locale::classic());
    std::string name;
    for (double value; std::getline(pairs >> std::ws, name, ':') && pairs >> value;) set(name, value);
  }

  double operator[](Parameter parameter) const { return values[parameter]; }
  bool isNeutral(Parameter parameter) const { return values[parameter] == kParameters[parameter].neutral; }
  bool operator==(const Strategy& other) const { return values == other.values && likings == other.likings; }

  double likingFor(std::string unitType) const {
    for (char& each : unitType)
      each = each >= 'a' && each <= 'z'                                     ? each - 'a' + 'A'
             : (each >= 'A' && each <= 'Z') || (each >= '0' && each <= '9') ? each
                                                                            : '_';
    const auto found = likings.find(std::string(kLikingPrefix) + unitType);
    return found == likings.end() ? 0 : found->second;
  }

  std::array<double, kParameterCount> values;
  std::map<std::string, double, std::less<>> likings;  // by the parameter's name
};

}  // namespace cbr
