// One team's AdaptiveAAI: its players, and a reporter unless the team plays a fixed strategy.
#pragma once

#include <memory>
#include <set>

#include "shim/reporter.hpp"

namespace cbr {

class Bot {
 public:
  explicit Bot(const Engine& engine) : engine_(engine) {}
  void handleEvent(int topic, const void* data);

 private:
  void dispatch(int topic, const void* data);
  void startWithFirstUnit(int unit);
  void takeOverIfReady(int frame);
  void start(int startType, int firstUnit, bool adopts);
  void resign();

  const Engine engine_;
  Catalogue catalogue_;
  std::unique_ptr<Players> players_;
  std::unique_ptr<Reporter> reporter_;
  std::set<int> givenUp_;                                    // units
  int createdIn_ = -1, firstUpdate_ = -1, branchFrame_ = 0;  // frames
  bool failed_ = false;
};

}  // namespace cbr
