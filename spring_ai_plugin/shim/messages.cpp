#include "shim/messages.hpp"

#include <map>
#include <msgpack.hpp>

#include "shim/engine_interface.hpp"
#include "shim/lineup.hpp"
#include "shim/map_traits.hpp"

namespace cbr {
namespace {

using Packer = msgpack::packer<msgpack::sbuffer>;

// Packs alternating keys and values as a map.
template <typename... Entries>
void packMap(Packer& packer, const Entries&... entries) {
  packer.pack_map(sizeof...(entries) / 2);
  (packer.pack(entries), ...);
}

template <typename... Entries>
std::string message(const char* type, int frame, const Entries&... entries) {
  msgpack::sbuffer buffer;
  Packer packer(buffer);
  packMap(packer, "type", type, "version", kProtocolVersion, "frame", frame, entries...);
  return {buffer.data(), buffer.size()};
}

std::map<std::string, double> byName(const Strategy& strategy) {
  std::map<std::string, double> values(strategy.likings.begin(), strategy.likings.end());
  for (int i = 0; i < kParameterCount; ++i) values[kParameters[i].name] = strategy.values[i];
  return values;
}

struct Definitions {
  const Catalogue& catalogue;

  void msgpack_pack(Packer& packer) const {
    packer.pack_array(catalogue.size() - 1);
    for (auto type = catalogue.begin() + 1; type != catalogue.end(); ++type)
      packMap(packer, "id", type->id, "name", type->name, "title", type->title, "role",
              kRoleNames[int(type->role)], "motion", kMotionNames[int(type->motion)], "level", type->level,
              "metal", type->metal, "energy", type->energy, "health", type->health, "speed", type->speed,
              "range", type->range, "builds", type->builds, "damage", type->damage, "build_time",
              type->buildTime, "build_power", type->buildPower, "sight", type->sight, "hides_health",
              type->hidesHealth, "disguise", type->disguise);
  }
};

struct Teams {
  const std::vector<Contestant>& contestants;

  void msgpack_pack(Packer& packer) const {
    packer.pack_array(contestants.size());
    for (const Contestant& one : contestants)
      packMap(packer, "team", one.team, "ally", one.ally, "faction", one.faction, "handicap", one.handicap,
              "controller", one.controller, "name", one.name);
  }
};

std::string hexadecimal(uint32_t checksum) {
  char digits[9];
  std::snprintf(digits, sizeof(digits), "%08x", checksum);
  return digits;
}

std::map<std::string, std::string> buildsOf(const Engine& engine) {
  return {{"engine", text(engine->Engine_Version_getFull(engine.id))},
          {"engine_name", engineName(engine)},
          {"plugin", kPluginBuild},
          {"game", hexadecimal(engine->Mod_getHash(engine.id))},
          {"map", hexadecimal(engine->Map_getHash(engine.id))}};
}

// The AI options that only the service reads.
std::map<std::string, std::string> steeringOptions(const Engine& engine) {
  std::map<std::string, std::string> given;
  for (const char* key : {"difficulty", "strength", "play_out", "sight", "memory", "resign"})
    if (const std::string value = engine.option(key); !value.empty()) given[key] = value;
  return given;
}

// One short line, without the control bytes and the 0xFF by which the engine changes a text's colour.
std::string printable(std::string line) {
  constexpr size_t kLongest = 400;
  line.resize(std::min(line.size(), kLongest));
  std::replace_if(
      line.begin(), line.end(), [](unsigned char byte) { return byte < ' ' || byte == 0xFF; }, ' ');
  return line;
}

template <typename Record>
msgpack::type::raw_ref binary(const std::vector<Record>& records) {
  // msgpack copies from the pointer even when there is nothing to copy.
  const char* bytes = records.empty() ? "" : reinterpret_cast<const char*>(records.data());
  return {bytes, static_cast<uint32_t>(records.size() * sizeof(Record))};
}

template <typename... Entries>
std::string messageWith(const Snapshot& snapshot, const char* type, int frame, const Entries&... entries) {
  return message(type, frame, "units", binary(snapshot.units), "sight", binary(snapshot.sight), "neutral",
                 binary(snapshot.neutral), "income", snapshot.income, "stock", snapshot.stock, entries...);
}

}  // namespace

std::string encodeHello(const Hello& hello) {
  const Engine& engine = hello.engine;
  const int ai = engine.id, square = 8;
  const Section script = readStartScript(engine);
  return message("hello", hello.frame, "team", engine.team(), "allies", hello.sides.allies, "enemies",
                 hello.sides.enemies, "game", text(engine->Mod_getHumanName(ai)), "map",
                 text(engine->Map_getName(ai)), "width", square * engine->Map_getWidth(ai), "height",
                 square * engine->Map_getHeight(ai), "unit_types", Definitions{hello.catalogue}, "commanders",
                 hello.sides.commanders, "goal", engine.option("goal"), "target", engine.option("target"),
                 "defaults", byName(hello.defaults), "parameters", byName(hello.current), "teams",
                 Teams{readContestants(engine, script)}, "disabled", disabledByHost(engine, script), "builds",
                 buildsOf(engine), "has_metal", hello.placesForMines > 0, "map_traits",
                 readMapTraits(engine, hello.placesForMines), "options", steeringOptions(engine));
}

std::string encodeObservation(int frame, const Snapshot& snapshot, const Strategy* changed, int missed) {
  return messageWith(snapshot, "observation", frame, "parameters",
                     changed ? byName(*changed) : std::map<std::string, double>(), "missed", missed);
}

std::string encodeEnd(int frame, const std::string& result, const Snapshot& snapshot) {
  return messageWith(snapshot, "end", frame, "result", result);
}

std::optional<Reply> decodeReply(std::string_view bytes) {
  try {
    const msgpack::unpack_limit limit(1024, 1024, kMaxReplyBytes, kMaxReplyBytes, 0, 8);
    const msgpack::object_handle handle =
        msgpack::unpack(bytes.data(), bytes.size(), nullptr, nullptr, limit);
    const auto fields = handle->as<std::map<std::string, msgpack::object>>();
    const auto type = fields.at("type").as<std::string>();
    Reply reply;
    reply.frame = fields.at("frame").as<int>();
    if (type == "error") {
      const bool unknown = fields.at("code").as<std::string>() == "unknown_match";
      reply.kind = unknown ? Reply::kUnknownMatch : Reply::kRefusal;
      reply.reason = fields.at("reason").as<std::string>();
      return reply;
    }
    if ((type != "welcome" && type != "reply") || fields.at("version").as<int>() != kProtocolVersion)
      return std::nullopt;
    reply.kind = type == "welcome" ? Reply::kWelcome : Reply::kAnswer;
    for (const auto& entry : fields.at("parameters").as<std::map<std::string, double>>())
      reply.parameters.push_back(entry);
    if (fields.count("say"))
      for (const auto& line : fields.at("say").as<std::vector<std::string>>())
        reply.lines.push_back(printable(line));
    reply.resigns = fields.count("resign") && fields.at("resign").as<bool>();
    reply.stops = fields.count("stop") && fields.at("stop").as<bool>();
    return reply;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace cbr
