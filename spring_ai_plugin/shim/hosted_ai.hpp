// The boundary between the shim and the library that holds AAI.
#pragma once

#include "shim/catalogue.hpp"
#include "shim/engine.hpp"
#include "shim/strategy.hpp"

namespace cbr {

class HostedAI {
 public:
  virtual ~HostedAI() = default;
  virtual int handleEvent(int topic, const void* data) = 0;
  // For a unit that is older than this AI. The first must be a finished builder.
  virtual void adopt(int unit) = 0;
  virtual Strategy strategy() const = 0;
  virtual void apply(const Strategy& strategy) = 0;
  // Of the random numbers, if it draws any.
  virtual void reseed(unsigned) {}
  // The planner has taken that unit, or has given it back.
  virtual void release(int) {}
  // The planner is about to take all units for good.
  virtual void standDown() {}
  virtual int placesForMines() const = 0;
};

// Throws std::runtime_error if AAI cannot play this game. The catalogue outlives the result.
using CreateHostedAI = HostedAI*(const Engine& engine, const Catalogue& catalogue, int startType);

}  // namespace cbr

extern "C" __attribute__((visibility("default"))) cbr::CreateHostedAI createHostedAI;
