// The team's two players, AAI and the planner. Each exists only once the strategy has a use for it.
#pragma once

#include "shim/hosted_ai.hpp"
#include "shim/metal_map.hpp"
#include "shim/planned_team.hpp"
#include "shim/private_library.hpp"

namespace cbr {

class Players {
 public:
  // With `adopts`, the team's units are older than the players.
  Players(const Engine& engine, const Catalogue& catalogue, int startType, int firstUnit, bool adopts);

  void handleEvent(int topic, const void* data);
  // AAI reads the metal only once, and a map may replace what it was saved with.
  void restartIfMetalMoved(int frame);
  const Strategy& strategy() const { return strategy_; }
  // As AAI's configuration for this game has them.
  const Strategy& defaults() const { return defaults_; }
  void apply(const Strategy& strategy);
  void reseed(unsigned seed);
  int placesForMines() const;

 private:
  void loadAAI();
  void adoptUnits(int founder);
  void update(int frame);

  const Engine& engine_;
  const Catalogue& catalogue_;
  const int startType_;
  planner::Point start_;
  Strategy defaults_, strategy_;
  unsigned seed_;
  bool isReseeded_ = false;
  std::unique_ptr<PrivateLibrary> library_;
  std::unique_ptr<HostedAI> aai_;  // its code is in the library
  std::string aaiFault_;           // why it cannot play this game
  bool hasDroppedAAI_ = false, hasToldOfFault_ = false;
  MetalMap metal_;  // as AAI found it
  std::optional<PlannedTeam> planner_;
};

}  // namespace cbr
