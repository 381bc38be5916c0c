// The match's start script, which alone tells who plays and where they may start.
// It can hold passwords, so it is never sent or logged.
#pragma once

#include <map>
#include <string>

#include "shim/engine.hpp"

namespace cbr {

// Keys and names of sections are in lower case.
struct Section {
  std::map<std::string, std::string> values;
  std::map<std::string, Section> sections;

  std::string value(const std::string& key) const;
  double number(const std::string& key, double otherwise) const;
  const Section& section(const std::string& name) const;
  // The sections `kind`0, `kind`1 and so on, by their numbers, which may have gaps.
  std::map<int, const Section*> numbered(const std::string& kind) const;
};

// The script's [GAME] section.
Section readStartScript(const Engine& engine);

}  // namespace cbr
