// For the preloaded library, whose functions take the place of the C library's in the headless engine.
#pragma once

#include <dlfcn.h>

#define INTERPOSED extern "C" __attribute__((visibility("default")))

// The C library's own function of this name.
#define ORIGINAL(name)                                                                       \
  ([] {                                                                                      \
    static const auto function = reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name)); \
    return function;                                                                         \
  }())
