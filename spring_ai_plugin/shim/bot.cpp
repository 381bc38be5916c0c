#include "shim/bot.hpp"

#include <climits>

#include "AISEvents.h"
#include "shim/branch.hpp"
#include "shim/chat.hpp"
#include "shim/founder.hpp"
#include "shim/local_service.hpp"
#include "shim/start_place.hpp"

namespace cbr {
namespace {

constexpr int kTeamDied = 2;  // a reason for EVENT_RELEASE
constexpr int kFramesToSpawn = 300;
constexpr int kFramesToAwaitMetal = 60;  // on a map that has none yet
constexpr std::chrono::seconds kServiceStartUp{15};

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
  if (topic == EVENT_INIT) {
    createdIn_ = engine_->Game_getCurrentFrame(engine_.id);
    branchFrame_ = branchFrame(engine_);
    // While the engine loads, a wait holds up no match, and it lets the service choose the opening.
    if (createdIn_ < 0) ensureLocalService(engine_, kServiceStartUp);
    if (createdIn_ < 0) chooseStartPlace(engine_);
  }
  if (!players_ && topic == EVENT_UNIT_CREATED)
    startWithFirstUnit(static_cast<const SUnitCreatedEvent*>(data)->unit);
  if (topic == EVENT_UPDATE) {
    const int frame = static_cast<const SUpdateEvent*>(data)->frame;
    // A bot that is created in mid-match gets this frame's update, and only then hears of its units.
    if (frame == createdIn_) return;
    if (frame > 0 && frame == branchFrame_ && players_) beginContinuation(engine_, *players_);
    if (firstUpdate_ < 0) firstUpdate_ = frame;
    if (players_)
      players_->restartIfMetalMoved(frame);
    else
      takeOverIfReady(frame);
    if (reporter_) reporter_->update(frame);
    if (reporter_ && reporter_->expectsOpening()) return;
    if (reporter_ && reporter_->isToResign()) resign();
  }
  if (topic == EVENT_RELEASE && reporter_)
    reporter_->end(static_cast<const SReleaseEvent*>(data)->reason == kTeamDied ? "team_died" : "released");
  if (players_ && givenUp_.empty()) players_->handleEvent(topic, data);
}

// The engine lets only a person resign, but every game ends a team that has no units. A factory may still
// begin one more, and a second order to the same unit would call off the first.
void Bot::resign() {
  for (int unit : engine_.units(engine_->getTeamUnits)) {
    if (givenUp_.empty()) sayToAll(engine_, "I resign. Good game!");
    if (!givenUp_.insert(unit).second) continue;
    SSelfDestroyUnitCommand order{unit, -1, 0, INT_MAX};
    engine_->Engine_handleCommand(engine_.id, COMMAND_TO_ID_ENGINE, -1, COMMAND_UNIT_SELF_DESTROY, &order);
  }
}

// The usual start. AAI needs a unit, because only that tells which faction it plays.
void Bot::startWithFirstUnit(int unit) {
  const int type = engine_->Unit_getDef(engine_.id, unit);
  if (createdIn_ >= 0 || type < 1 || engine_.buildOptions(type).empty() ||
      engine_.units(engine_->getTeamUnits).size() > 1 || MetalMap(engine_).isBare())
    return;
  start(type, unit, false);
}

// Every other start: after /aireload or /aicontrol, in a loaded save, or once the map has placed its metal.
void Bot::takeOverIfReady(int frame) {
  const int waited = frame - firstUpdate_;
  const std::optional<Founder> founder = findFounder(engine_);
  if (!founder && waited >= kFramesToSpawn)
    throw std::runtime_error(engine_.units(engine_->getTeamUnits).empty()
                                 ? "the game gave this team no start unit"
                                 : "none of this team's units can build, so the bot cannot play the game");
  if (!founder || (waited < kFramesToAwaitMetal && MetalMap(engine_).isBare())) return;
  start(founder->startType, founder->unit, true);
}

void Bot::start(int startType, int firstUnit, bool adopts) {
  catalogue_ = readCatalogue(engine_, startType);
  players_ = std::make_unique<Players>(engine_, catalogue_, startType, firstUnit, adopts);
  if (engine_.option("service") == "none") return;
  ensureLocalService(engine_, {});  // it may have ended while the players chose their starts
  try {
    reporter_ = std::make_unique<Reporter>(engine_, catalogue_, *players_);
  } catch (const std::exception& error) {
    engine_.log(std::string("playing without the service: ") + error.what());
  }
}

}  // namespace cbr
