// While it loads, the headless engine has two threads beside the main one: the game's server and a heartbeat.
// During a match it has only the server.
// Each is an endless loop that keeps no state of its own and holds no lock while it sleeps.
#pragma once

namespace cbr {

// Holds them in their sleep, so that the process can fork. False if that fails or there is another.
bool parkThreads();

// In the child of a fork, which has only the main thread.
void restartThreads();

// Cuts the server's sleep short, and waits until it has handed out the next frames.
void runServerOnce();

}  // namespace cbr
