// While it loads, the headless engine has two threads beside the main one: the game's server and a heartbeat.
// Each is an endless loop that keeps no state of its own and holds no lock while it sleeps.
#pragma once

namespace cbr {

// Holds both threads in their sleep, so that the process can fork. False if that fails or there is a third.
bool parkThreads();

// In the child of a fork, which has only the main thread.
void restartThreads();

// Cuts the server's sleep short, and waits until it has handed out the next frames.
void runServerOnce();

}  // namespace cbr
