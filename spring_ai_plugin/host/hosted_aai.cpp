// Creates AAI, passes it the engine's events, and keeps its settings in step with the strategy.
#include "AISEvents.h"
#include "host/callbacks.hpp"
#include "host/configuration.hpp"
#include "host/team.hpp"

const char* aiexport_getVersion() { return "0.9"; }

namespace cbr {

Team team;

namespace {

class HostedAAI : public HostedAI {
 public:
  HostedAAI(const Engine& engine, const Catalogue& catalogue, int startType) {
    const std::string seed = engine.option("seed");
    team.engine = engine;
    team.catalogue = &catalogue;
    team.aaiRandom.seed(seed.empty() ? std::random_device()() : std::strtoul(seed.c_str(), nullptr, 10));
    team.steeringRandom.seed(team.aaiRandom());

    const auto folder = freshFolder(engine);
    const auto config = gameConfiguration(engine, catalogue, startType, folder);
    const SInitEvent init{engine.id,
                          callbacksForAAI(engine, folder, config, engine.option("orders") == "lockstep")};
    makeRoomForTallMaps(engine);
    team.ai = new AAI(engine.id, init.callback);
    // Never deleted: AAI's destructor only writes learning files, which no later match reads.
    events_ = new springLegacyAI::CAIAI(team.ai);
    events_->handleEvent(EVENT_INIT, &init);
    if (!team.ai->m_configLoaded) throw std::runtime_error("AAI cannot read " + config.string());
    if (AAI::s_buildTree.GetSideOfUnitType(startType) < 1)
      throw std::runtime_error("AAI finds no faction for '" + catalogue[startType].name + "'");

#define PAPER(name, ...) team.strategy.values[name] = std::round(cfg->name * 1000.0) / 1000;
#define STEERING(...)
#include "parameters.inc"
#undef PAPER
  }

  int handleEvent(int topic, const void* data) override {
    if (topic == EVENT_UNIT_CREATED && !team.ai->m_initialized)
      team.start = team.ai->GetAICallback()->GetUnitPos(static_cast<const SUnitCreatedEvent*>(data)->unit);
    if (topic != EVENT_UPDATE) return events_->handleEvent(topic, data);

    const int frame = static_cast<const SUpdateEvent*>(data)->frame;
    if (!std::exchange(hasPlayed_, true) && frame > 0) team.ai->Brain()->BuildUnits();  // frame 0's work
    const int status = events_->handleEvent(topic, data);
    steerProduction(frame);
    steerEconomy(frame);
    steerAttack(frame);
    steerGuard(frame);
    return status;
  }

  Strategy strategy() const override { return team.strategy; }

  void apply(const Strategy& strategy) override {
    team.strategy = strategy;
#define PAPER(name, ...) cfg->name = strategy[name];
#include "parameters.inc"
  }

  bool hasPlaceForMine() const override { return AAIMap::s_isMetalMap || !AAIMap::metal_spots.empty(); }

 private:
  springLegacyAI::CAIAI* events_;
  bool hasPlayed_ = false;
};

}  // namespace
}  // namespace cbr

cbr::HostedAI* createHostedAI(const cbr::Engine& engine, const cbr::Catalogue& catalogue, int startType) {
  return new cbr::HostedAAI(engine, catalogue, startType);
}
