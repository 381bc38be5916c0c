// Who plays the match, and on what terms.
#pragma once

#include "shim/engine.hpp"
#include "shim/start_script.hpp"

namespace cbr {

struct Contestant {
  int team, ally;
  std::string faction;
  float handicap;
  std::string controller, name;  // see docs/protocol.md
};

// Every team but the neutral one, which the script does not list.
std::vector<Contestant> readContestants(const Engine& engine, const Section& script);

// Unit types, in rising order.
std::vector<int> disabledByHost(const Engine& engine, const Section& script);

}  // namespace cbr
