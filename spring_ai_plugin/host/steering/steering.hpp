// Steering bends AAI's decisions by the strategy's parameters. At their defaults it does nothing.
#pragma once

namespace cbr {

// What steering does on its own clock, after AAI's turn. The rest happens in wrappers around AAI's calls.
void steer(int frame);

// Whether an order of AAI's own is to be dropped, because steering leads that unit.
bool isOverruled(int unit, int command);

void steerProduction(int frame);
void steerEconomy(int frame);
void steerAttack(int frame);
void steerGuard(int frame);
void runPlanner();

}  // namespace cbr
