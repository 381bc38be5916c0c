// Preloaded into the engine, which seeds its unit ids from the date.
#include <ctime>

extern "C" __attribute__((visibility("default"))) time_t time(time_t* result) noexcept {
  constexpr time_t kFixedDate = 8192;  // below the engine's modulus for the seed, which depends on timing
  if (result) *result = kFixedDate;
  return kFixedDate;
}
