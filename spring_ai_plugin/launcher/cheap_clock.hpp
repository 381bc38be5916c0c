// The engine's profiler reads the clock several times for each unit in each frame, even when it is switched
// off. The simulation never depends on the clock.
#pragma once

namespace cbr {

// From now on, most of the calling thread's readings of the engine's clock repeat a recent one.
void useCheapClock();

}  // namespace cbr
