// Steering bends AAI's decisions by the strategy's parameters. At their defaults it does nothing.
#pragma once

namespace cbr {

// What steering does on its own clock, after AAI's turn. The rest happens in wrappers around AAI's calls.
void steer(int frame);

// Whether the planner leads that unit, so that AAI's orders to it are dropped.
bool isPlanned(int unit);
// Tells AAI that a builder has left the job that it gave it.
void release(int unit);
// Lets the units fire that held it to spare a commander.
void freeWeapons();

void steerProduction(int frame);
void steerEconomy(int frame);
void steerAttack(int frame);
void steerGuard(int frame);

}  // namespace cbr
