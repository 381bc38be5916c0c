// Preloaded into the headless engine, which clears over a gigabyte of pools at start-up and then uses little
// of them. Handing the pages back to the kernel gives the same zeros without touching them.
#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

// The C library's own memset, under a name that this library does not replace.
extern "C" void* libcMemset(void*, int, size_t, size_t) __asm__("__memset_chk");

extern "C" __attribute__((visibility("default"))) void* memset(void* start, int value, size_t size) noexcept {
  // In the headless engine, only anonymous memory comes in blocks this large.
  constexpr size_t kLarge = 4 << 20, kPage = 4096;
  if (size < kLarge || value != 0) return libcMemset(start, value, size, size);

  char* const bytes = static_cast<char*>(start);
  const size_t head = -reinterpret_cast<uintptr_t>(start) % kPage, tail = (size - head) % kPage;
  if (madvise(bytes + head, size - head - tail, MADV_DONTNEED) != 0) return libcMemset(start, 0, size, size);
  libcMemset(bytes + size - tail, 0, tail, tail);
  return libcMemset(start, 0, head, head);
}
