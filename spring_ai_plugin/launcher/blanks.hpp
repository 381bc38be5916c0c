// The engine loads from a start script with blanks in place of the values that differ from match to match.
// It only stores those values until the game starts, so a match can write its own over the blanks in memory.
#pragma once

#include <string_view>
#include <vector>

namespace cbr {

// Each place in the process's writable memory where this text starts.
std::vector<char*> findInMemory(std::string_view text);

}  // namespace cbr
