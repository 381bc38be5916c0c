// The strategy parameters of one team. parameters.inc is generated from casebase/domain/parameters.py.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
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

class Strategy {
 public:
  Strategy() {
    for (size_t i = 0; i < values.size(); ++i) values[i] = kParameters[i].neutral;
  }

  // Clamps the value to its range. Unknown names and NaN are ignored.
  void set(std::string_view name, double value) {
    for (size_t i = 0; i < values.size(); ++i) {
      const ParameterRange& range = kParameters[i];
      if (name != range.name || std::isnan(value)) continue;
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

  std::array<double, kParameterCount> values;
};

}  // namespace cbr
