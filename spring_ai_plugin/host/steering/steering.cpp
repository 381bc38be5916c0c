#include "host/steering/steering.hpp"

#include "host/team.hpp"

void cbr::steer(int frame) {
  steerProduction(frame);
  steerEconomy(frame);
  steerAttack(frame);
  steerGuard(frame);

  const bool plans = !team.strategy.isNeutral(PLANNED_ECONOMY), leads = !team.strategy.isNeutral(SQUAD_SHARE);
  if (frame % 15 != 11 || !team.ai->m_initialized || !(plans || leads)) return;
  runPlanner();
}
