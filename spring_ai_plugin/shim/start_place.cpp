#include "shim/start_place.hpp"

#include <cmath>
#include <tuple>

#include "shim/metal_map.hpp"
#include "shim/start_script.hpp"

namespace cbr {
namespace {

constexpr int kChooseInGame = 2;  // a StartPosType
constexpr int kSquare = 8;        // elmos
constexpr int kSteps = 20;        // places tried along each side
constexpr float kMargin = 0.15f;  // of a side, kept clear of the neighbours and the map's edge
constexpr float kYard = 120,
                kLevel = 25;     // elmos: the ground around a start, and how much it may rise or fall
constexpr int kMetalReach = 36;  // cells

struct Box {
  float left, top, right, bottom;  // shares of the map's sides
  bool operator==(const Box& other) const {
    return std::tie(left, top, right, bottom) == std::tie(other.left, other.top, other.right, other.bottom);
  }
};

Box boxOf(const Section& script, const Section& team) {
  const Section& alliance =
      script.section("allyteam" + std::to_string(std::lround(team.number("allyteam", 0))));
  const auto side = [&](const char* key, double otherwise) {
    return static_cast<float>(std::clamp(alliance.number(key, otherwise), 0.0, 1.0));
  };
  return {side("startrectleft", 0), side("startrecttop", 0), side("startrectright", 1),
          side("startrectbottom", 1)};
}

// The teams that share a box cut it into equal strips, so that no two need to agree on anything.
Box ownStrip(const Section& script, const Section& ours, float width, float height) {
  Box box = boxOf(script, ours);
  int sharers = 0, before = 0;
  for (const auto& [_, team] : script.numbered("team")) {
    if (team == &ours) before = sharers;
    sharers += boxOf(script, *team) == box;
  }
  const bool isWide = (box.right - box.left) * width > (box.bottom - box.top) * height;
  float &from = isWide ? box.left : box.top, &to = isWide ? box.right : box.bottom;
  const float length = (to - from) / sharers;
  from += before * length;
  to = from + length;
  return box;
}

// How many of nine points around the place are dry and level with it.
int room(const Engine& engine, float x, float z) {
  const float ground = engine->Map_getElevationAt(engine.id, x, z);
  int points = 0;
  for (float east : {-kYard, 0.0f, kYard}) {
    for (float south : {-kYard, 0.0f, kYard}) {
      const float there = engine->Map_getElevationAt(engine.id, x + east, z + south);
      points += ground > 0 && there > 0 && std::abs(there - ground) < kLevel;
    }
  }
  return points;
}

// Nearer metal counts for more.
long metalNear(const MetalMap& metal, float x, float z) {
  const int column = x / MetalMap::kCellSize, row = z / MetalMap::kCellSize;
  long sum = 0;
  for (int j = std::max(row - kMetalReach, 0); j < std::min(row + kMetalReach, metal.height); ++j) {
    for (int i = std::max(column - kMetalReach, 0); i < std::min(column + kMetalReach, metal.width); ++i) {
      const int nearness = kMetalReach * kMetalReach - (i - column) * (i - column) - (j - row) * (j - row);
      sum += std::max(nearness, 0) * metal.cells[j * metal.width + i];
    }
  }
  return sum;
}

}  // namespace

void chooseStartPlace(const Engine& engine) {
  const Section script = readStartScript(engine);
  const auto teams = script.numbered("team");
  if (script.number("startpostype", 0) != kChooseInGame || engine.team() >= static_cast<int>(teams.size()))
    return;
  const Section& ours = *std::next(teams.begin(), engine.team())->second;
  if (!ours.value("startposx").empty()) return;  // the host has placed the team

  const float width = kSquare * engine->Map_getWidth(engine.id),
              height = kSquare * engine->Map_getHeight(engine.id);
  const Box strip = ownStrip(script, ours, width, height);
  const auto along = [](float from, float to, int step) {
    return from + (to - from) * (kMargin + (1 - 2 * kMargin) * step / kSteps);
  };
  const MetalMap metal(engine);
  std::tuple<int, long, int> best{-1, 0, 0};
  float place[3] = {};
  for (int column = 0; column <= kSteps; ++column) {
    for (int row = 0; row <= kSteps; ++row) {
      const float x = width * along(strip.left, strip.right, column),
                  z = height * along(strip.top, strip.bottom, row);
      const int offCentre = std::abs(2 * column - kSteps) + std::abs(2 * row - kSteps);
      const std::tuple merit{room(engine, x, z), metalNear(metal, x, z), -offCentre};
      if (merit <= best) continue;
      best = merit;
      place[0] = x;
      place[2] = z;
    }
  }
  place[1] = engine->Map_getElevationAt(engine.id, place[0], place[2]);
  SSendStartPosCommand choice{false, place};  // "ready" would speak for the player who hosts the bot
  engine->Engine_handleCommand(engine.id, COMMAND_TO_ID_ENGINE, -1, COMMAND_SEND_START_POS, &choice);
}

}  // namespace cbr
