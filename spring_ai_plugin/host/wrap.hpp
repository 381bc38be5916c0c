// Steers unpatched AAI through the linker's --wrap, which redirects calls between its source files.
#pragma once

// Declares real<Name>, and opens the definition of the function that callers get in its place.
// A member function takes its object as the first argument. CMakeLists.txt collects the symbols.
#define WRAP(symbol, Result, Name, ...)                      \
  Result real##Name(__VA_ARGS__) __asm__("__real_" #symbol); \
  Result wrap##Name(__VA_ARGS__) __asm__("__wrap_" #symbol); \
  Result wrap##Name(__VA_ARGS__)
