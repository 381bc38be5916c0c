// AAI keeps sets of pointers, whose order would follow the heap's layout and so differ between runs.
// This header is forced into each of its source files.
#pragma once

#include <functional>

class AAIGroup;
class AirRaidTarget;

template <>
struct std::less<AAIGroup*> {
  bool operator()(const AAIGroup* left, const AAIGroup* right) const;
};

template <>
struct std::less<AirRaidTarget*> {
  bool operator()(const AirRaidTarget* left, const AirRaidTarget* right) const;
};
