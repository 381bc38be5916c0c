#include "shim/messages.hpp"

#include <map>
#include <msgpack.hpp>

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
  std::map<std::string, double> values;
  for (int i = 0; i < kParameterCount; ++i) values[kParameters[i].name] = strategy.values[i];
  return values;
}

struct Definitions {
  const Catalogue& catalogue;

  void msgpack_pack(Packer& packer) const {
    packer.pack_array(catalogue.size() - 1);
    for (auto type = catalogue.begin() + 1; type != catalogue.end(); ++type)
      packMap(packer, "id", type->id, "name", type->name, "title", type->title, "role", type->role, "motion",
              type->motion, "level", type->level, "metal", type->metal, "energy", type->energy, "health",
              type->health, "speed", type->speed, "range", type->range, "builds", type->builds);
  }
};

}  // namespace

std::string encodeHello(const Hello& hello) {
  const Engine& engine = hello.engine;
  const int ai = engine.id, square = 8;
  return message("hello", hello.frame, "team", engine.team(), "allies", hello.sides.allies, "enemies",
                 hello.sides.enemies, "game", text(engine->Mod_getHumanName(ai)), "map",
                 text(engine->Map_getName(ai)), "width", square * engine->Map_getWidth(ai), "height",
                 square * engine->Map_getHeight(ai), "unit_types", Definitions{hello.catalogue}, "commanders",
                 hello.sides.commanders, "goal", engine.option("goal"), "target", engine.option("target"),
                 "defaults", byName(hello.defaults), "parameters", byName(hello.current));
}

std::string encodeObservation(int frame, const Snapshot& snapshot, const Strategy* changed, int missed) {
  const msgpack::type::raw_ref units(reinterpret_cast<const char*>(snapshot.units.data()),
                                     snapshot.units.size() * sizeof(UnitRecord));
  return message("observation", frame, "units", units, "income", snapshot.income, "parameters",
                 changed ? byName(*changed) : std::map<std::string, double>(), "missed", missed);
}

std::string encodeEnd(int frame, const std::string& result) {
  return message("end", frame, "result", result);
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
    return reply;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace cbr
