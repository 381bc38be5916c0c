// Preloaded into the headless engine, whose simulation reads some heap memory that it has never written.
// What was there before depends on timing, and once in a while it changes a match.
#include <cstdlib>
#include <new>

#pragma GCC visibility push(default)

void* operator new(size_t size) {
  if (void* memory = std::calloc(1, size ? size : 1)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }

void operator delete(void* memory, size_t) noexcept { std::free(memory); }

#pragma GCC visibility pop
