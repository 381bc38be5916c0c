// One team's AdaptiveAAI: a hosted AAI, and a reporter unless the team plays a fixed strategy.
#pragma once

#include <memory>
#include <set>

#include "shim/metal_map.hpp"
#include "shim/private_library.hpp"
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
  void restartIfMetalMoved(int frame);
  void start(int startType);
  void loadAI();
  void adoptUnits(int founder);
  void resign();

  const Engine engine_;
  Catalogue catalogue_;
  std::unique_ptr<PrivateLibrary> library_;
  std::unique_ptr<HostedAI> ai_;
  std::unique_ptr<Reporter> reporter_;
  MetalMap metal_;         // as AAI found it
  std::set<int> givenUp_;  // units
  int startType_ = 0;
  int createdIn_ = -1, firstUpdate_ = -1, branchFrame_ = 0;  // frames
  bool failed_ = false;
};

}  // namespace cbr
