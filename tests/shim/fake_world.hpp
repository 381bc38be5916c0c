// What the fake engine's callbacks answer from. A bot's id is its team, and each team is its own alliance.
#pragma once

#include <map>
#include <string>

#include "SSkirmishAICallback.h"

struct Unit {
  int type, team;
  float x, z, health;  // health is a share of the maximum
  bool built;
  bool neutral = false;
  std::map<int, char> noticed{};  // by team: s for sight, r for radar alone
};

struct Seat {
  std::map<std::string, std::string> options;
  bool seesAll = false;
};

struct World {
  std::map<int, Unit> units;
  std::map<int, Seat> seats;
  std::map<std::string, float> rules;
  std::string script = "[GAME]{[TEAM0]{}[TEAM1]{}}";
  std::string version = "106.0 Fake", sightAnswer;
  int frame = -1;
};

extern World world;

SSkirmishAICallback worldCallbacks();
