#include "shim/branch.hpp"

#include <dlfcn.h>

#include <fstream>

#include "shim/messages.hpp"

namespace cbr {

int branchFrame(const Engine& engine) { return std::atoi(engine.option("branch_frame").c_str()); }

void beginContinuation(const Engine& engine, Players& players) {
  // The preloaded library has it; see launcher/fork_matches.cpp.
  if (void* const fork = dlsym(RTLD_DEFAULT, "springCbrForkAtBranch")) reinterpret_cast<void (*)()>(fork)();
  const std::string seed = engine.option("branch_seed");
  if (seed == "keep") return;
  players.reseed(std::stoul(seed));
  engine.tellReferee("CBRR", {std::stof(seed)});
}

// Each line is a frame, and then NAME:VALUE pairs.
RecordedStrategies::RecordedStrategies(const Engine& engine) {
  std::ifstream file(engine.option("branch_strategies"));
  std::string pairs;
  for (int frame; file >> frame && std::getline(file, pairs);) waiting_.emplace_back(frame, pairs);
}

void RecordedStrategies::applyDue(int frame, Players& players) {
  for (; !waiting_.empty() && waiting_.front().first < frame + kObservationInterval; waiting_.pop_front()) {
    Strategy strategy = players.strategy();
    strategy.setAll(waiting_.front().second);
    players.apply(strategy);
  }
}

}  // namespace cbr
