#include "host/steering/steering.hpp"

#include "host/steering/command.hpp"

void cbr::steer(int frame) {
  if (!isAllPlanned()) {
    steerProduction(frame);
    steerEconomy(frame);
    steerGuard(frame);
  }
  steerAttack(frame);
  if (team.ai->m_initialized) runPlanner(frame);
}
