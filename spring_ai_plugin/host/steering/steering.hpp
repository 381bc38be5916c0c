// Steering bends AAI's decisions by the strategy's parameters. At their defaults it does nothing.
#pragma once

namespace cbr {

// What steering does on its own clock, after AAI's turn. The rest happens in wrappers around AAI's calls.
void steer(int frame);

// Whether the planner leads that unit, so that AAI's orders to it are dropped.
bool isPlanned(int unit);
// Then AAI has nothing to decide, and sleeps.
bool isAllPlanned();

void steerProduction(int frame);
void steerEconomy(int frame);
void steerAttack(int frame);
void steerGuard(int frame);

}  // namespace cbr
