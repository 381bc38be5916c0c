// The shim's half of the protocol in docs/protocol.md.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shim/snapshot.hpp"
#include "shim/strategy.hpp"

namespace cbr {

#include "protocol.inc"

struct Hello {
  const Engine& engine;
  const Catalogue& catalogue;
  const Sides& sides;
  const Strategy &defaults, &current;
  int placesForMines;
  int frame;
};

struct Reply {
  enum { kWelcome, kAnswer, kUnknownMatch, kRefusal } kind = kAnswer;
  int frame = -1;  // of the message that it answers
  std::string reason;
  std::vector<std::pair<std::string, double>> parameters;
  std::vector<std::string> lines;  // for the screen
  bool resigns = false, stops = false;
};

std::string encodeHello(const Hello& hello);
std::string encodeObservation(int frame, const Snapshot& snapshot, const Strategy* changed, int missed);
std::string encodeEnd(int frame, const std::string& result, const Snapshot& snapshot);
std::optional<Reply> decodeReply(std::string_view bytes);

}  // namespace cbr
