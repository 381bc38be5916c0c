#include "host/steering/steering.hpp"

void cbr::steer(int frame) {
  steerProduction(frame);
  steerEconomy(frame);
  steerGuard(frame);
  steerAttack(frame);
}
