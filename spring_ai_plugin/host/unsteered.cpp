// Takes the place of steering/ in libUnsteeredAAI.so, the control against which the tests check steering's
// defaults.
#include "host/steering/steering.hpp"

void cbr::steer(int) {}
bool cbr::isPlanned(int) { return false; }
void cbr::release(int) {}
void cbr::freeWeapons() {}
