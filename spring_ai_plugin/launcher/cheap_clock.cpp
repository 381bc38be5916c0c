#include "launcher/cheap_clock.hpp"

#include <cstdint>
#include <ctime>

#include "launcher/interpose.hpp"

namespace cbr {
namespace {

constexpr int kRepeats = 15;

__attribute__((tls_model("initial-exec"))) thread_local struct {
  int repeats, repeatsLeft;
  int64_t nanoseconds;
} reading;

}  // namespace

void useCheapClock() { reading.repeats = kRepeats; }

// std::chrono::system_clock::now
INTERPOSED int64_t _ZNSt6chrono3_V212system_clock3nowEv() noexcept {
  if (reading.repeatsLeft-- > 0) return ++reading.nanoseconds;  // no interval is zero
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  reading.repeatsLeft = reading.repeats;
  return reading.nanoseconds = now.tv_sec * int64_t{1'000'000'000} + now.tv_nsec;
}

}  // namespace cbr
