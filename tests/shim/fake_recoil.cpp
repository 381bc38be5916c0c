#include "fake_recoil.hpp"

#include <cstdlib>
#include <cstring>

namespace {

using Callback = void (*)();

// Runs of callbacks that the engines share: where each begins in Spring 106 and in Recoil, and its length.
constexpr struct {
  int spring, recoil, count;
} kShared[] = {{0, 0, 33},      {34, 33, 3},    {38, 36, 30},   {73, 66, 68},
               {141, 135, 314}, {455, 450, 16}, {471, 468, 122}};
constexpr int kSlots = 590, kFeaturesIn = 459;

SSkirmishAICallback springs;

int featuresIn(int ai, float* centre, float radius, bool isSphere, int* found, int capacity) {
  if (!isSphere) std::abort();
  return springs.getFeaturesIn(ai, centre, radius, found, capacity);
}

}  // namespace

std::vector<Callback> recoilCallbacks(const SSkirmishAICallback& spring) {
  springs = spring;
  std::vector<Callback> slots(kSlots, [] { std::abort(); });
  for (const auto& run : kShared)
    std::memcpy(&slots[run.recoil], reinterpret_cast<const char*>(&spring) + run.spring * sizeof(Callback),
                run.count * sizeof(Callback));
  slots[kFeaturesIn] = reinterpret_cast<Callback>(featuresIn);
  return slots;
}
