// fake_engine SHIM_LIBRARY
// Loads the shim as Spring does, and obeys one command a line. It prints the bots' logs, and "done" after
// each.
//
//   version TEXT                          be that engine; one that begins with 20 is a Recoil
//   unit ID TYPE TEAM X Z HEALTH BUILT    add or change a unit
//   neutral ID                            mark a unit as neutral
//   notice TEAM ID s|r                    put a unit in a team's sight, or on its radar
//   script TEXT                           set the start script, with | for a line break
//   option TEAM KEY VALUE                 set an AI option
//   rule NAME VALUE                       set a game rules parameter
//   join TEAM UNIT                        start a bot, with its first unit
//   run FRAME                             play up to and including that frame
//   release TEAM REASON                   end a bot
#include <dlfcn.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <set>
#include <sstream>

#include "AISEvents.h"
#include "fake_recoil.hpp"
#include "fake_world.hpp"

namespace {

class FakeEngine {
 public:
  explicit FakeEngine(void* shim)
      : init_(reinterpret_cast<decltype(init_)>(dlsym(shim, "init"))),
        release_(reinterpret_cast<decltype(release_)>(dlsym(shim, "release"))),
        handleEvent_(reinterpret_cast<decltype(handleEvent_)>(dlsym(shim, "handleEvent"))) {}

  ~FakeEngine() {
    while (!bots_.empty()) release(*bots_.begin(), 0);
  }

  void obey(std::istringstream words) {
    const auto word = [&] {
      std::string next;
      words >> next;
      return next;
    };
    const auto whole = [&] { return std::stoi(word()); };
    const auto real = [&] { return std::stof(word()); };  // unlike a stream, this reads "nan"
    const std::string command = word();
    if (command == "version") {
      std::getline(words >> std::ws, world.version);
    } else if (command == "unit") {
      const int id = whole();
      world.units[id] = Unit{whole(), whole(), real(), real(), real(), whole() == 1};
    } else if (command == "neutral") {
      world.units.at(whole()).neutral = true;
    } else if (command == "notice") {
      const int team = whole(), id = whole();
      world.units.at(id).noticed[team] = word()[0];
    } else if (command == "script") {
      std::getline(words, world.script);
      std::replace(world.script.begin(), world.script.end(), '|', '\n');
    } else if (command == "option") {
      auto& options = world.seats[whole()].options;
      const std::string key = word();
      std::getline(words >> std::ws, options[key]);
    } else if (command == "rule") {
      const std::string name = word();
      world.rules[name] = real();
    } else if (command == "join") {
      const int team = whole();
      join(team, whole());
    } else if (command == "run") {
      run(whole());
    } else if (command == "release") {
      const int team = whole();
      release(team, whole());
    } else {
      throw std::invalid_argument("unknown command " + command);
    }
  }

 private:
  void join(int team, int unit) {
    world.seats.try_emplace(team);
    const void* table = world.version.rfind("20", 0) == 0 ? static_cast<const void*>(recoils_.data()) : &api_;
    if (init_(team, table) != 0) return;
    bots_.insert(team);
    send(team, EVENT_INIT, SInitEvent{team, static_cast<const SSkirmishAICallback*>(table)});
    send(team, EVENT_UNIT_CREATED, SUnitCreatedEvent{unit, -1});
  }

  void run(int lastFrame) {
    while (world.frame < lastFrame) {
      ++world.frame;
      for (int team : bots_) send(team, EVENT_UPDATE, SUpdateEvent{world.frame});
    }
  }

  void release(int team, int reason) {
    send(team, EVENT_RELEASE, SReleaseEvent{reason});
    release_(team);
    bots_.erase(team);
  }

  template <typename Event>
  void send(int team, int topic, const Event& event) {
    handleEvent_(team, topic, &event);
  }

  int (*init_)(int, const void*);
  int (*release_)(int);
  int (*handleEvent_)(int, int, const void*);
  const SSkirmishAICallback api_ = worldCallbacks();
  const std::vector<void (*)()> recoils_ = recoilCallbacks(api_);
  std::set<int> bots_;
};

}  // namespace

int main(int count, char** arguments) {
  void* shim = count == 2 ? dlopen(arguments[1], RTLD_NOW) : nullptr;
  if (!shim) {
    std::cerr << (count == 2 ? dlerror() : "usage: fake_engine SHIM_LIBRARY") << "\n";
    return 2;
  }
  std::signal(SIGUSR1, [](int) {});  // so that a test can interrupt a wait
  FakeEngine engine(shim);
  for (std::string line; std::getline(std::cin, line);) {
    engine.obey(std::istringstream(line));
    std::cout << "done" << std::endl;
  }
}
