// Creates AAI, passes it the engine's events, and keeps its settings in step with the strategy.
#include "AISEvents.h"
#include "host/adoption.hpp"
#include "host/callbacks.hpp"
#include "host/configuration.hpp"
#include "host/steering/steering.hpp"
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
    reseed(seed.empty() ? std::random_device()() : std::strtoul(seed.c_str(), nullptr, 10));

    const auto folder = freshFolder(engine);
    makeRoomForTallMaps(engine);
    if (const std::filesystem::path given = engine.option("config"); !given.empty()) {
      if (const std::string fault = startUnitFault(engine, given, catalogue[startType]); !fault.empty())
        throw std::runtime_error(fault);
      if (!initialise(folder, given)) throw std::runtime_error("AAI cannot read " + given.string());
    } else if (!initialiseAsShipped(folder, catalogue[startType]) &&
               !initialise(folder, derivedConfiguration(catalogue, folder))) {
      throw std::runtime_error("AAI cannot read its general.cfg; reinstall Debian's spring-common");
    }
    if (AAI::s_buildTree.GetSideOfUnitType(startType) < 1)
      throw std::runtime_error("AAI finds no faction for '" + catalogue[startType].name + "'");

#define SETTING(name, ...) team.strategy.values[name] = std::round(cfg->name * 1000.0) / 1000;
#define STEERING(...)
#include "parameters.inc"
#undef SETTING
    team.plain = team.strategy;
  }

  int handleEvent(int topic, const void* data) override {
    if (topic == EVENT_UNIT_CREATED && !team.ai->m_initialized)
      team.start = team.ai->GetAICallback()->GetUnitPos(static_cast<const SUnitCreatedEvent*>(data)->unit);
    const bool isForAAI = !adoption_.intercepts(topic, data);
    if (topic != EVENT_UPDATE) return isForAAI ? events_->handleEvent(topic, data) : 0;

    const int frame = static_cast<const SUpdateEvent*>(data)->frame;
    if (!std::exchange(hasPlayed_, true) && frame > 0 && isForAAI)
      team.ai->Brain()->BuildUnits();  // frame 0's work
    const int status = isForAAI ? events_->handleEvent(topic, data) : 0;
    steer(frame);
    return status;
  }

  void adopt(int unit) override {
    if (!team.ai->m_initialized) team.start = team.ai->GetAICallback()->GetUnitPos(unit);
    adoption_.adopt(unit);
  }

  Strategy strategy() const override { return team.strategy; }

  void apply(const Strategy& strategy) override {
    team.strategy = strategy;
#define SETTING(name, ...) cfg->name = strategy[name];
#include "parameters.inc"
  }

  void reseed(unsigned seed) override {
    team.aaiRandom.seed(seed);
    team.steeringRandom.seed(team.aaiRandom());
  }

  void release(int unit) override { cbr::release(unit); }
  void standDown() override { freeWeapons(); }

  int placesForMines() const override {
    constexpr int kCountless = 1000;
    return AAIMap::s_isMetalMap ? kCountless : AAIMap::metal_spots.size();
  }

 private:
  // False if AAI cannot read the configuration. It can then be tried with another.
  bool initialise(const std::filesystem::path& folder, const std::filesystem::path& config) {
    const Engine& engine = team.engine;
    const SInitEvent init{engine.id,
                          callbacksForAAI(engine, folder, config, engine.option("orders") == "lockstep")};
    team.ai = new AAI(engine.id, init.callback);
    // Never deleted: AAI's destructor only writes learning files, which no later match reads.
    events_ = new springLegacyAI::CAIAI(team.ai);
    events_->handleEvent(EVENT_INIT, &init);
    if (team.ai->m_configLoaded) return true;
    AAIConfig::Delete();
    AAI::s_aaiInstances = 0;  // only its first instance analyses the map
    return false;
  }

  // Some of the files that AAI ships are for older versions of their game, or of AAI.
  bool initialiseAsShipped(const std::filesystem::path& folder, const UnitType& start) {
    const std::filesystem::path shipped = shippedConfiguration(team.engine);
    if (shipped.empty()) return false;
    if (startUnitFault(team.engine, shipped, start).empty() && initialise(folder, shipped)) return true;
    team.engine.log("AAI cannot use its own " + shipped.filename().string() +
                    ", so it plays with a configuration derived from the game's units");
    return false;
  }

  springLegacyAI::CAIAI* events_;
  Adoption adoption_;
  bool hasPlayed_ = false;
};

}  // namespace
}  // namespace cbr

cbr::HostedAI* createHostedAI(const cbr::Engine& engine, const cbr::Catalogue& catalogue, int startType) {
  return new cbr::HostedAAI(engine, catalogue, startType);
}
