// Takes AAI's place, and logs what AAI would notice: its first turn, new parameters, and a lifted fog.
#include <sstream>

#include "AISEvents.h"
#include "shim/hosted_ai.hpp"

namespace cbr {
namespace {

Strategy settings;  // a global, as in AAI, so two teams that shared this library would share it

class StandIn : public HostedAI {
 public:
  explicit StandIn(const Engine& engine) : engine_(engine) { checkFog(); }

  int handleEvent(int topic, const void* data) override {
    checkFog();
    if (topic == EVENT_UPDATE) takeTurn(static_cast<const SUpdateEvent*>(data)->frame);
    return 0;
  }

  Strategy strategy() const override {
    checkFog();
    return settings;
  }

  void apply(const Strategy& strategy) override {
    checkFog();
    settings = strategy;
  }

  void adopt(int) override { checkFog(); }

  int placesForMines() const override { return 1; }

 private:
  void takeTurn(int frame) {
    if (turns_++ == 0) engine_.log("first turn " + std::to_string(frame));
    if (frame % 1000 == 0) engine_.log("turn " + std::to_string(frame));
    for (int i = 0; i < kParameterCount; ++i) {
      if (settings.values[i] == played_.values[i]) continue;
      std::ostringstream line;
      line << "plays " << frame << " " << kParameters[i].name << " " << settings.values[i];
      engine_.log(line.str());
    }
    played_ = settings;
  }

  void checkFog() const {
    if (engine_->Cheats_isEnabled(engine_.id)) engine_.log("sees through the fog");
  }

  const Engine engine_;
  Strategy played_;
  int turns_ = 0;
};

}  // namespace
}  // namespace cbr

cbr::HostedAI* createHostedAI(const cbr::Engine& engine, const cbr::Catalogue&, int) {
  if (engine.option("stand_in") == "fails") throw std::runtime_error("AAI cannot play this game");
  return new cbr::StandIn(engine);
}
