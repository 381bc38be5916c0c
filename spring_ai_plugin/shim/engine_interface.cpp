// Recoil's events only have more fields at their ends, and its commands keep their numbers, so neither is
// adapted.
#include "shim/engine_interface.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "shim/messages.hpp"

namespace cbr {
namespace {

using Callback = void (*)();
#define SLOT(name) (offsetof(SSkirmishAICallback, name) / sizeof(Callback))
constexpr size_t kSlots = sizeof(SSkirmishAICallback) / sizeof(Callback);

// Neither the shim nor AAI calls these.
constexpr size_t kGoneInRecoil[] = {SLOT(DataDirs_allocatePath), SLOT(DataDirs_Roots_allocatePath),
                                    SLOT(Gui_getViewRange),      SLOT(Gui_getScreenX),
                                    SLOT(Gui_getScreenY),        SLOT(Gui_Camera_getDirection),
                                    SLOT(Gui_Camera_getPosition)};
// One entry for each new callback.
constexpr size_t kNewInRecoilAfter[] = {SLOT(UnitDef_getTerraformSpeed), SLOT(FeatureDef_isReclaimable),
                                        SLOT(Feature_getRulesParamString), SLOT(Feature_getRulesParamString)};

// Recoil also asks whether to search a sphere or a cylinder. Spring always searches a sphere.
template <auto search>
void searchSpheres(SSkirmishAICallback& api) {
  static int (*recoils)(int, float*, float, bool, int*, int);
  std::memcpy(&recoils, &(api.*search), sizeof recoils);
  api.*search = [](int ai, float* centre, float radius, int* found, int capacity) {
    return recoils(ai, centre, radius, true, found, capacity);
  };
}

SSkirmishAICallback fromRecoil(const Callback* recoils) {
  Callback slots[kSlots] = {};
  for (size_t slot = 0; slot < kSlots; ++slot) {
    if (!std::count(std::begin(kGoneInRecoil), std::end(kGoneInRecoil), slot)) slots[slot] = *recoils++;
    recoils += std::count(std::begin(kNewInRecoilAfter), std::end(kNewInRecoilAfter), slot);
  }
  SSkirmishAICallback api;
  std::memcpy(&api, slots, sizeof api);
  searchSpheres<&SSkirmishAICallback::getEnemyUnitsIn>(api);
  searchSpheres<&SSkirmishAICallback::getFriendlyUnitsIn>(api);
  searchSpheres<&SSkirmishAICallback::getNeutralUnitsIn>(api);
  searchSpheres<&SSkirmishAICallback::getFeaturesIn>(api);
  return api;
}

std::string versionOf(const Engine& engine) {
  const std::string full = text(engine->Engine_Version_getFull(engine.id));
  return full.substr(0, full.find(' '));
}

bool isRelease(const std::string& version, const std::string& release) {
  return (version + ".").rfind(release + ".", 0) == 0;
}

}  // namespace

std::string engineName(const Engine& engine) {
  const std::string version = versionOf(engine);
  return isRelease(version, "106") ? "Spring 106" : "Recoil " + version;
}

std::optional<Engine> adapt(int ai, const void* enginesTable) {
  // The callbacks for the version and for the log have the same slots in every engine of this family.
  const Engine unadapted{ai, static_cast<const SSkirmishAICallback*>(enginesTable)};
  const std::string version = versionOf(unadapted);
  if (isRelease(version, "106")) return unadapted;
  for (const char* release : kKnownRecoils) {
    if (!isRelease(version, release)) continue;
    static const SSkirmishAICallback adapted = fromRecoil(static_cast<const Callback*>(enginesTable));
    return Engine{ai, &adapted, false};
  }
  unadapted.log("failure: this engine has the version " + version +
                ", and spring-cbr does not know its interface for bots. It knows " + kKnownEngines +
                ". Choose one of those");
  return std::nullopt;
}

}  // namespace cbr
