#include "host/steering/steering.hpp"

void cbr::steer(int frame) {
  steerProduction(frame);
  steerEconomy(frame);
  steerAttack(frame);
  steerGuard(frame);
}
