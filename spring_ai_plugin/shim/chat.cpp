#include "shim/chat.hpp"

#include <cmath>

#include "shim/start_script.hpp"

namespace cbr {
namespace {

std::string withSender(const Engine& engine, const std::string& line) {
  return "AdaptiveAAI (team " + std::to_string(engine.team()) + "): " + line;
}

void typeIn(const Engine& engine, const std::string& command) {
  SSendTextMessageCommand message{command.c_str(), 0};
  engine->Engine_handleCommand(engine.id, COMMAND_TO_ID_ENGINE, -1, COMMAND_SEND_TEXT_MESSAGE, &message);
}

const Section& sectionOf(const Section& script, const std::string& kind, double number) {
  return script.section(kind + std::to_string(std::lround(number)));
}

}  // namespace

void sayToAll(const Engine& engine, const std::string& line) {
  typeIn(engine, "/say " + withSender(engine, line));
}

void sayToAllies(const Engine& engine, const std::string& line) {
  const Section script = readStartScript(engine);
  const auto teams = script.numbered("team");
  if (engine.team() >= static_cast<int>(teams.size())) return;
  const auto& [number, ours] = *std::next(teams.begin(), engine.team());
  for (const auto& [_, bot] : script.numbered("ai")) {
    if (bot->number("team", -1) != number) continue;
    const Section& host = sectionOf(script, "player", bot->number("host", 0));
    // A spectator's chat reaches no player's team.
    if (host.number("spectator", 0) != 0) return engine.show(withSender(engine, line));
    if (sectionOf(script, "team", host.number("team", 0)).number("allyteam", -1) ==
        ours->number("allyteam", 0))
      typeIn(engine, "/say a:" + withSender(engine, line));
    return;
  }
}

}  // namespace cbr
