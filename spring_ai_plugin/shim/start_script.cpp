#include "shim/start_script.hpp"

#include <algorithm>
#include <sstream>
#include <string_view>

namespace cbr {
namespace {

constexpr int kMostTeams = 255;  // the engine's limit, also for players

std::string lowerCase(std::string_view word) {
  std::string lower(word);
  for (char& letter : lower) letter = std::tolower(letter, std::locale::classic());
  return lower;
}

// Removes the text up to and including `end`, and returns what came before it.
std::string_view takeUntil(std::string_view& rest, std::string_view end) {
  const std::string_view taken = rest.substr(0, rest.find(end));
  rest.remove_prefix(std::min(rest.size(), taken.size() + end.size()));
  return taken;
}

bool take(std::string_view& rest, std::string_view start) {
  const bool found = rest.substr(0, start.size()) == start;
  if (found) rest.remove_prefix(start.size());
  return found;
}

void skip(std::string_view& rest, std::string_view characters) {
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(characters)));
}

// Quotes count only if they enclose the whole value.
std::string_view takeValue(std::string_view& rest) {
  skip(rest, " \t");
  if (std::string_view quoted = rest; take(quoted, "\"")) {
    const std::string_view value = takeUntil(quoted, "\"");
    skip(quoted, " \t");
    if (take(quoted, ";") && value.find('\n') == value.npos) {
      rest = quoted;
      return value;
    }
  }
  return takeUntil(rest, ";");
}

// The engine has accepted the script, so there are no errors to report.
Section parseSection(std::string_view& rest) {
  Section section;
  std::string name;
  while (skip(rest, " \t\r\n;"), !rest.empty() && !take(rest, "}")) {
    if (take(rest, "//")) {
      takeUntil(rest, "\n");
    } else if (take(rest, "/*")) {
      takeUntil(rest, "*/");
    } else if (take(rest, "[")) {
      name = lowerCase(takeUntil(rest, "]"));
    } else if (take(rest, "{")) {
      section.sections[name] = parseSection(rest);
    } else {
      const std::string_view key = takeUntil(rest, "=");
      section.values[lowerCase(key.substr(0, key.find_first_of(" \t")))] = takeValue(rest);
    }
  }
  return section;
}

}  // namespace

std::string Section::value(const std::string& key) const { return values.count(key) ? values.at(key) : ""; }

double Section::number(const std::string& key, double otherwise) const {
  std::istringstream digits(value(key));
  digits.imbue(std::locale::classic());
  double read;
  return digits >> read ? read : otherwise;
}

const Section& Section::section(const std::string& name) const {
  static const Section empty;
  return sections.count(name) ? sections.at(name) : empty;
}

std::map<int, const Section*> Section::numbered(const std::string& kind) const {
  std::map<int, const Section*> found;
  for (int number = 0; number < kMostTeams; ++number)
    if (const auto entry = sections.find(kind + std::to_string(number)); entry != sections.end())
      found[number] = &entry->second;
  return found;
}

Section readStartScript(const Engine& engine) {
  const std::string script = text(engine->Game_getSetupScript(engine.id));
  std::string_view rest = script;
  return parseSection(rest).section("game");
}

}  // namespace cbr
