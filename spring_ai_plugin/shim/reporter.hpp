// The conversation with the service: what is sent when, and on which frame an answer takes effect.
#pragma once

#include <memory>

#include "shim/branch.hpp"
#include "shim/link.hpp"
#include "shim/messages.hpp"

namespace cbr {

class Reporter {
 public:
  Reporter(const Engine& engine, const Catalogue& catalogue, Players& players);

  // Called before AAI's turn in every frame.
  void update(int frame);
  void end(const std::string& result);
  // A shim that may not wait holds AAI back for a moment instead, since AAI picks its first factory at once.
  bool expectsOpening() const;
  bool isToResign() const { return isToResign_; }

 private:
  void connect();
  bool send(const std::string& message);
  void sendHello();
  void collectReplies();
  void awaitAnswer();
  void take(const Reply& reply);
  bool isAnswered() const { return asked_ < 0 ? welcomed_ : answered_ >= asked_; }

  const Engine& engine_;
  const Catalogue& catalogue_;
  Players& players_;
  std::optional<Strategy> reported_;          // empty if the service may have missed it
  const std::chrono::milliseconds patience_;  // negative for no limit
  const int branchFrame_;
  RecordedStrategies recorded_;
  std::optional<Link> link_;  // empty until the branch
  std::vector<std::string> unsent_;
  Sides sides_;
  std::string lastRefusal_;
  int frame_ = -1, firstFrame_ = -1, helloFrame_ = -1;
  int asked_ = -1, answered_ = -1;  // frames of the latest observation and of the latest one answered
  int missed_ = 0;
  bool welcomed_ = false, ended_ = false, serviceIsSilent_ = false, isToResign_ = false;
};

}  // namespace cbr
