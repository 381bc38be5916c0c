// A match that follows a recorded one up to a frame, and is played on from there. Until then the bot has no
// socket, so the engine can fork at that frame, once for each continuation.
#pragma once

#include <deque>
#include <string>
#include <utility>

#include "shim/players.hpp"

namespace cbr {

// The frame of the first observation whose answer counts. It is 0 in an ordinary match.
int branchFrame(const Engine& engine);

// Call it in that frame, before anything else. It returns in each continuation, with its own random numbers.
void beginContinuation(const Engine& engine, Players& players);

// The strategies that the recorded bot played.
class RecordedStrategies {
 public:
  explicit RecordedStrategies(const Engine& engine);
  // Applies those that it reported up to the observation in this frame, or else the next.
  void applyDue(int frame, Players& players);

 private:
  std::deque<std::pair<int, std::string>> waiting_;
};

}  // namespace cbr
