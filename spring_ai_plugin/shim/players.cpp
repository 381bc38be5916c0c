#include "shim/players.hpp"

#include <utility>

#include "AISEvents.h"
#include "shim/founder.hpp"
#include "shim/messages.hpp"

namespace cbr {
namespace {

constexpr int kFramesToWatchMetal = 256;  // for a change

bool isAllPlanned(const Strategy& strategy) {
  return strategy[PLANNED_ECONOMY] == 1 && strategy[SQUAD_SHARE] == 1;
}

}  // namespace

Players::Players(const Engine& engine, const Catalogue& catalogue, int startType, int firstUnit, bool adopts)
    : engine_(engine), catalogue_(catalogue), startType_(startType) {
  float place[3];
  engine->Unit_getPos(engine.id, firstUnit, place);
  start_ = {place[0], place[2]};
  const std::string seed = engine.option("seed"), parameters = engine.option("parameters");
  seed_ = seed.empty() ? std::random_device()() : std::strtoul(seed.c_str(), nullptr, 10);
  strategy_.setAll(parameters);
  // A service may ask for AAI in the first frame, and is told AAI's defaults before that.
  if (!isAllPlanned(strategy_) || engine.option("service") != "none") loadAAI();
  if (aai_) defaults_ = aai_->strategy();
  strategy_ = defaults_;
  strategy_.setAll(parameters);
  if (aai_) aai_->apply(strategy_);
  if (aai_ && adopts) adoptUnits(firstUnit);
}

void Players::loadAAI() {
  aai_.reset();
  metal_ = MetalMap(engine_);
  library_ = std::make_unique<PrivateLibrary>("libHostedAAI.so");
  auto* const create = reinterpret_cast<CreateHostedAI*>(library_->symbol("createHostedAI"));
  try {
    aai_.reset(create(engine_, catalogue_, startType_));
    if (isReseeded_) aai_->reseed(seed_);
  } catch (const std::runtime_error& error) {
    aaiFault_ = error.what();
  }
  if (!aai_ && !engine_.option("config").empty()) throw std::runtime_error(aaiFault_);
}

void Players::adoptUnits(int founder) {
  aai_->adopt(founder);
  for (int unit : engine_.units(engine_->getTeamUnits))
    if (unit != founder) aai_->adopt(unit);
}

void Players::restartIfMetalMoved(int frame) {
  const bool isPowerOfTwo = (frame & (frame - 1)) == 0;
  if (!aai_ || frame > kFramesToWatchMetal || !isPowerOfTwo || MetalMap(engine_).cells == metal_.cells)
    return;
  const std::optional<Founder> founder = findFounder(engine_);
  if (!founder) return;
  engine_.log("the map has moved its metal, so AAI starts afresh");
  loadAAI();
  if (aai_) aai_->apply(strategy_), adoptUnits(founder->unit);
}

void Players::apply(const Strategy& strategy) {
  strategy_ = strategy;
  if (aai_) aai_->apply(strategy);
}

void Players::reseed(unsigned seed) {
  seed_ = seed, isReseeded_ = true;
  if (aai_) aai_->reseed(seed);
  if (planner_) planner_->reseed(seed);
}

int Players::placesForMines() const {
  return aai_ ? aai_->placesForMines() : readSpots(engine_, catalogue_).size();
}

void Players::handleEvent(int topic, const void* data) {
  if (topic == EVENT_UPDATE) return update(static_cast<const SUpdateEvent*>(data)->frame);
  if (aai_) aai_->handleEvent(topic, data);
  if (planner_) planner_->handleEvent(topic, data);
}

void Players::update(int frame) {
  // AAI never frees its memory, so it is dropped only once. After that it stays, and its orders are ignored.
  if (aai_ && isAllPlanned(strategy_) && !std::exchange(hasDroppedAAI_, true))
    aai_->standDown(), aai_.reset();
  if (!aai_ && aaiFault_.empty() && !isAllPlanned(strategy_) && frame % kObservationInterval == 0) {
    if (const std::optional<Founder> founder = findFounder(engine_)) {
      loadAAI();
      if (aai_) aai_->apply(strategy_), adoptUnits(founder->unit);
    }
  }
  if (!aaiFault_.empty() && !isAllPlanned(strategy_) && !std::exchange(hasToldOfFault_, true)) {
    // A match with a seed is a measurement, and must not be of another player than it says.
    if (!engine_.option("seed").empty()) throw std::runtime_error(aaiFault_);
    engine_.log(aaiFault_ + ", so the planner plays alone");
  }
  if (const SUpdateEvent event{frame}; aai_) aai_->handleEvent(EVENT_UPDATE, &event);

  Strategy planned = strategy_;
  if (!aai_) planned.values[PLANNED_ECONOMY] = planned.values[SQUAD_SHARE] = 1;
  if (!planner_ && (!planned.isNeutral(PLANNED_ECONOMY) || !planned.isNeutral(SQUAD_SHARE)))
    planner_.emplace(engine_, catalogue_, start_, seed_);
  if (planner_)
    planner_->update(frame, planned, [&](int unit) {
      if (aai_) aai_->release(unit);
    });
}

}  // namespace cbr
