// One team's AdaptiveAAI: a hosted AAI, and a reporter unless the team plays a fixed strategy.
#pragma once

#include <memory>

#include "shim/private_library.hpp"
#include "shim/reporter.hpp"

namespace cbr {

class Bot {
 public:
  explicit Bot(const Engine& engine) : engine_(engine) {}
  void handleEvent(int topic, const void* data);

 private:
  void start(int firstUnit);
  void dispatch(int topic, const void* data);

  const Engine engine_;
  Catalogue catalogue_;
  std::unique_ptr<PrivateLibrary> library_;
  std::unique_ptr<HostedAI> ai_;
  std::unique_ptr<Reporter> reporter_;
  bool failed_ = false;
};

}  // namespace cbr
