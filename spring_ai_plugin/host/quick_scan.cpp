// AAI reads its analysis of the map with one call of fscanf for each tile. This reads plain digits directly.
#include <cctype>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "host/wrap.hpp"

namespace cbr {
namespace {

bool readDigits(FILE* file, va_list arguments) {
  int next;
  while (std::isspace(next = getc_unlocked(file))) continue;
  const bool found = std::isdigit(next);
  if (found) {
    unsigned value = 0;
    for (; std::isdigit(next); next = getc_unlocked(file)) value = 10 * value + (next - '0');
    *va_arg(arguments, unsigned*) = value;
  }
  std::ungetc(next, file);
  return found;
}

int scan(FILE* file, const char* format, va_list arguments) {
  return std::strcmp(format, "%u") == 0 && readDigits(file, arguments)
             ? 1
             : std::vfscanf(file, format, arguments);
}

}  // namespace

// The C library's headers turn fscanf into one of these two names, depending on its version.
WRAP(__isoc99_fscanf, int, Scan99, FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = scan(file, format, arguments);
  va_end(arguments);
  return count;
}

WRAP(__isoc23_fscanf, int, Scan23, FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = scan(file, format, arguments);
  va_end(arguments);
  return count;
}

}  // namespace cbr
