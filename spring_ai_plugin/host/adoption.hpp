// Introduces AAI to units that it has not ordered itself, as when it takes a team over in mid-match.
#pragma once

#include <set>

namespace cbr {

class Adoption {
 public:
  // AAI's first unit must be a finished builder.
  void adopt(int unit);
  // Whether AAI must not get this event. It cannot account for an unfinished unit that it has not ordered, so
  // it hears of one only when that is finished.
  bool intercepts(int topic, const void* data);

 private:
  std::set<int> unfinished_;
};

}  // namespace cbr
