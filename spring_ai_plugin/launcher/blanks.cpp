#include "launcher/blanks.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <fstream>
#include <string>

namespace cbr {
namespace {

constexpr uint64_t kInUse = uint64_t{3} << 62;  // in a page's entry: it is present or swapped out

void findBetween(char* begin, char* end, std::string_view text, std::vector<char*>& found) {
  while (void* place = memmem(begin, end - begin, text.data(), text.size())) {
    found.push_back(static_cast<char*>(place));
    begin = found.back() + text.size();
  }
}

}  // namespace

// Most of the engine's memory has never been touched, and reading it would take longer than a match.
std::vector<char*> findInMemory(std::string_view text) {
  const size_t pageSize = getpagesize();
  const int pageMap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  std::vector<std::pair<uintptr_t, uintptr_t>> regions;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    uintptr_t begin, end;
    char access[5];
    if (std::sscanf(line.c_str(), "%lx-%lx %4s", &begin, &end, access) == 3 &&
        access == std::string_view("rw-p"))
      regions.emplace_back(begin, end);
  }

  std::vector<char*> found;
  for (const auto& [begin, end] : regions) {
    std::vector<uint64_t> pages((end - begin) / pageSize, kInUse);
    // Where the system has no page map, every page counts as in use.
    [[maybe_unused]] const auto size =
        pread(pageMap, pages.data(), pages.size() * sizeof kInUse, begin / pageSize * sizeof kInUse);
    char* const start = reinterpret_cast<char*>(begin);
    for (size_t first = 0, last = 0; first < pages.size(); first = ++last) {
      while (last < pages.size() && pages[last] & kInUse) ++last;
      findBetween(start + first * pageSize, start + last * pageSize, text, found);
    }
  }
  close(pageMap);
  return found;
}

}  // namespace cbr
