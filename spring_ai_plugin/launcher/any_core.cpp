// Preloaded into the headless engine, which would keep to the cores that suit a single match. A batch needs
// them all.
#include <sched.h>

#include "launcher/interpose.hpp"

INTERPOSED int sched_setaffinity(pid_t, size_t, const cpu_set_t*) noexcept { return 0; }
