// Decides which of the team's units AAI knows. It cannot account for an unfinished unit that it has not
// ordered, so it hears of one only when that is finished.
#pragma once

#include <set>

namespace cbr {

class Adoption {
 public:
  // For a unit that is older than AAI. The first must be a finished builder.
  void adopt(int unit);
  // Whether AAI must not get this event.
  bool intercepts(int topic, const void* data);

 private:
  std::set<int> unknown_;
};

}  // namespace cbr
