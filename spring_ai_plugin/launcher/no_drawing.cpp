// Whenever it runs out of frames to simulate, the headless engine draws the whole scene into stubs. No
// setting turns that off, so this replaces the virtual function CGame::Draw. The engine has no symbols, but
// the C++ ABI leads from a class's name to its table of virtual functions in any build.
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "launcher/cheap_clock.hpp"
#include "launcher/engine_threads.hpp"

namespace cbr {
namespace {

constexpr int kDrawSlot = 2;  // after the two destructors

// The data that the loader has relocated and then made read-only. Type information and virtual tables lie
// there.
struct Relocated {
  uintptr_t *begin = nullptr, *end = nullptr;
  uintptr_t constantsBegin = 0, constantsEnd = 0;

  bool isName(uintptr_t word, std::string_view name) const {
    return word >= constantsBegin && word + name.size() < constantsEnd &&
           reinterpret_cast<const char*>(word) == name;
  }

  bool holds(uintptr_t word) const {
    return word % sizeof word == 0 && word >= uintptr_t(begin) && word < uintptr_t(end - 3);
  }

  // Type information is a virtual table's address, the class's name and, if it has one, its base's
  // information.
  bool isGameType(uintptr_t word) const {
    const auto* type = reinterpret_cast<const uintptr_t*>(word);
    return holds(word) && isName(type[1], "5CGame") && holds(type[2]) &&
           isName(reinterpret_cast<const uintptr_t*>(type[2])[1], "15CGameController");
  }
};

int readProgram(dl_phdr_info* program, size_t, void* result) {
  auto& data = *static_cast<Relocated*>(result);
  for (int i = 0; i < program->dlpi_phnum; ++i) {
    const auto& segment = program->dlpi_phdr[i];
    const uintptr_t begin = program->dlpi_addr + segment.p_vaddr, end = begin + segment.p_memsz;
    if (segment.p_type == PT_GNU_RELRO) {
      data.begin = reinterpret_cast<uintptr_t*>(begin);
      data.end = data.begin + segment.p_memsz / sizeof(uintptr_t);
    } else if (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W)) {
      data.constantsBegin = begin;  // the last read-only segment has the texts
      data.constantsEnd = end;
    }
  }
  return 1;  // the program comes before its libraries
}

bool drawNothing(void*) {
  useCheapClock();
  runServerOnce();
  return false;
}

// An engine in which the table is not found draws as usual, which is slower and plays the same.
__attribute__((constructor)) void replaceDraw() {
  Relocated data;
  dl_iterate_phdr(readProgram, &data);
  // A virtual table starts with an offset of zero and the address of the type information.
  for (uintptr_t* table = data.begin; data.end - table > 2 + kDrawSlot; ++table) {
    if (table[0] != 0 || !data.isGameType(table[1])) continue;
    uintptr_t* const slot = table + 2 + kDrawSlot;
    void* const page = reinterpret_cast<void*>(uintptr_t(slot) / getpagesize() * getpagesize());
    if (mprotect(page, getpagesize(), PROT_READ | PROT_WRITE) == 0) *slot = uintptr_t(&drawNothing);
  }
}

}  // namespace
}  // namespace cbr
