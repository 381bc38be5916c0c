// What the fake engine's callbacks answer from. A bot's id is its team, and each team is its own alliance.
#pragma once

#include <map>
#include <string>

#include "SSkirmishAICallback.h"

struct Unit {
  int type, team;
  float x, z, health;  // health is a share of the maximum
  bool built;
};

struct Seat {
  std::map<std::string, std::string> options;
  bool seesAll = false;
};

struct World {
  std::map<int, Unit> units;
  std::map<int, Seat> seats;
  std::map<std::string, float> rules;
};

extern World world;

SSkirmishAICallback worldCallbacks();
