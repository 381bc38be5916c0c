#include "shim/bot.hpp"

#include <sstream>

#include "AISEvents.h"

namespace cbr {
namespace {

constexpr int kTeamDied = 2;  // a reason for EVENT_RELEASE
constexpr int kFramesToSpawn = 300;

// The option holds NAME:VALUE pairs, separated by spaces.
void overrideFrom(const std::string& option, Strategy& strategy) {
  std::istringstream pairs(option);
  pairs.imbue(std::locale::classic());
  std::string name;
  for (double value; std::getline(pairs >> std::ws, name, ':') && pairs >> value;) strategy.set(name, value);
}

}  // namespace

void Bot::handleEvent(int topic, const void* data) {
  if (failed_) return;
  try {
    dispatch(topic, data);
  } catch (const std::exception& error) {
    failed_ = true;
    engine_.log(std::string("failure: ") + error.what());
  }
}

void Bot::dispatch(int topic, const void* data) {
  // AAI starts with the team's first unit, because only that tells which faction it plays.
  if (!ai_ && topic == EVENT_UNIT_CREATED) start(static_cast<const SUnitCreatedEvent*>(data)->unit);
  if (topic == EVENT_UPDATE) {
    const int frame = static_cast<const SUpdateEvent*>(data)->frame;
    if (!ai_ && frame >= kFramesToSpawn) throw std::runtime_error("the game gave this team no start unit");
    if (reporter_) reporter_->update(frame);
    if (reporter_ && reporter_->expectsOpening()) return;
  }
  if (topic == EVENT_RELEASE && reporter_)
    reporter_->end(static_cast<const SReleaseEvent*>(data)->reason == kTeamDied ? "team_died" : "released");
  if (ai_) ai_->handleEvent(topic, data);
}

void Bot::start(int firstUnit) {
  const int startType = engine_->Unit_getDef(engine_.id, firstUnit);
  if (startType < 1 || engine_->UnitDef_getBuildOptions(engine_.id, startType, nullptr, 1 << 16) == 0)
    throw std::runtime_error("this team's first unit cannot build, so AAI cannot play the game");
  catalogue_ = readCatalogue(engine_, startType);
  library_ = std::make_unique<PrivateLibrary>("libHostedAAI.so");
  ai_.reset(
      reinterpret_cast<CreateHostedAI*>(library_->symbol("createHostedAI"))(engine_, catalogue_, startType));

  const Strategy defaults = ai_->strategy();
  Strategy strategy = defaults;
  overrideFrom(engine_.option("parameters"), strategy);
  ai_->apply(strategy);

  if (engine_.option("service") == "none") return;
  try {
    reporter_ = std::make_unique<Reporter>(engine_, catalogue_, *ai_, defaults);
  } catch (const std::exception& error) {
    engine_.log(std::string("playing without the service: ") + error.what());
  }
}

}  // namespace cbr
