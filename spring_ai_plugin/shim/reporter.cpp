#include "shim/reporter.hpp"

#include <utility>

#include "shim/local_service.hpp"

namespace cbr {
namespace {

constexpr int kOpeningFrames = 15;

// The match's result as the referee or the bundled game publishes it, from this team's side.
std::string publishedResult(const Engine& engine) {
  const float state = engine->Game_getRulesParamFloat(engine.id, "spring_cbr_ended", 0);
  if (state == 0) return "";
  if (state == 2) return "timeout";
  const int winner = engine->Game_getRulesParamFloat(engine.id, "spring_cbr_winner", -1);
  return winner < 0 ? "draw" : winner == engine->Game_getMyAllyTeam(engine.id) ? "win" : "loss";
}

}  // namespace

Reporter::Reporter(const Engine& engine, const Catalogue& catalogue, Players& players)
    : engine_(engine),
      catalogue_(catalogue),
      players_(players),
      patience_(std::atoi(engine.option("wait_ms").c_str())),
      branchFrame_(branchFrame(engine)),
      recorded_(engine) {
  if (branchFrame_ == 0) connect();
}

// After a branch, the service hears the match from its beginning. Its answers to that have no effect.
void Reporter::connect() {
  link_.emplace(serviceAddress(engine_), engine_.option("keys"));
  for (const std::string& message : std::exchange(unsent_, {})) {
    link_->send(message);
    while (!link_->receive(Link::kWithoutLimit)) continue;
  }
}

bool Reporter::send(const std::string& message) {
  if (!link_) unsent_.push_back(message);
  return !link_ || link_->send(message);
}

void Reporter::update(int frame) {
  if (ended_) return;
  frame_ = frame;
  if (const std::string result = publishedResult(engine_); !result.empty()) return end(result);
  if (firstFrame_ < 0) {
    firstFrame_ = frame;
    sides_ = readSides(engine_, catalogue_);
    sendHello();
    collectReplies();
  } else if (frame % kObservationInterval == 0 || expectsOpening()) {
    collectReplies();
  }
  if (frame % kObservationInterval != 0) return;

  const Strategy inForce = players_.strategy();
  const Strategy* changed = reported_ == inForce ? nullptr : &inForce;
  reported_ = inForce;
  if (!send(encodeObservation(frame, readSnapshot(engine_, sides_), changed, missed_))) reported_.reset();
  asked_ = frame;
}

void Reporter::end(const std::string& result) {
  if (firstFrame_ >= 0 && !ended_) send(encodeEnd(frame_, result, readSnapshot(engine_, sides_)));
  ended_ = true;
}

bool Reporter::expectsOpening() const {
  return patience_.count() == 0 && !welcomed_ && !ended_ && frame_ < firstFrame_ + kOpeningFrames;
}

void Reporter::sendHello() {
  reported_ = players_.strategy();
  helloFrame_ = frame_;
  welcomed_ = false;
  send(encodeHello(
      {engine_, catalogue_, sides_, players_.defaults(), *reported_, players_.placesForMines(), frame_}));
}

// No clock is read, so a pause of any length changes nothing. A signal only makes the loop go round.
void Reporter::awaitAnswer() {
  while (!isAnswered()) {
    const auto bytes = link_->receive(Link::kWithoutLimit);
    const auto reply = bytes ? decodeReply(*bytes) : std::nullopt;
    if (reply) take(*reply);
    if (reply && reply->kind == Reply::kRefusal) return;
  }
}

void Reporter::collectReplies() {
  using Clock = std::chrono::steady_clock;
  using std::chrono::milliseconds;
  if (!link_) {
    recorded_.applyDue(frame_, players_);
    welcomed_ = true;
    if (frame_ >= branchFrame_) connect();
    return;
  }
  if (patience_.count() < 0) {
    awaitAnswer();
    if (isAnswered()) return;
  }
  // A service that has missed one deadline is not waited for again until it speaks.
  const auto deadline = Clock::now() + (serviceIsSilent_ ? milliseconds(0) : patience_);
  for (int taken = 0; taken < 1000; ++taken) {
    const auto left = std::max(std::chrono::ceil<milliseconds>(deadline - Clock::now()), milliseconds(0));
    const milliseconds wait = isAnswered() ? milliseconds(0) : left;
    const auto bytes = link_->receive(wait);
    if (!bytes && wait.count() == 0) break;
    if (const auto reply = bytes ? decodeReply(*bytes) : std::nullopt) take(*reply);
    // Between observations only the opening may take effect.
    if (welcomed_ && frame_ % kObservationInterval != 0) return;
  }
  if (isAnswered() || expectsOpening()) return;
  if (!serviceIsSilent_) engine_.log("no answer from the service; playing on with the last parameters");
  serviceIsSilent_ = true;
  ++missed_;
}

void Reporter::take(const Reply& reply) {
  if (reply.kind == Reply::kWelcome) {
    if (welcomed_ || reply.frame != helloFrame_) return;
    welcomed_ = true;
  } else if (reply.kind == Reply::kAnswer && (reply.frame <= answered_ || reply.frame > asked_)) {
    return;
  } else {
    answered_ = std::clamp(reply.frame, answered_, asked_);
  }
  serviceIsSilent_ = reply.kind == Reply::kRefusal;
  if (reply.kind == Reply::kUnknownMatch && reply.frame >= helloFrame_) sendHello();
  if (reply.kind == Reply::kRefusal && reply.reason != lastRefusal_) {
    lastRefusal_ = reply.reason;
    engine_.log("the service refused a message: " + reply.reason);
  }
  for (const std::string& line : reply.lines) engine_.show(line);
  isToResign_ |= reply.resigns;
  if (reply.stops) engine_.tellReferee("CBRE", {});
  if (reply.parameters.empty()) return;
  Strategy strategy = players_.strategy();
  for (const auto& [name, value] : reply.parameters) strategy.set(name, value);
  players_.apply(strategy);
}

}  // namespace cbr
