// launch PARENT_PID PROGRAM [ARGUMENT...]
// Runs the engine so that it dies with its parent and lies at the same addresses in every run.
#include <signal.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

int main(int count, char** arguments) {
  if (count < 3) return 2;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != std::atoi(arguments[1])) return 1;  // the parent died before the request above

  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  // The engine mixes an address into the seed that shuffles unit ids.
  if (personality(ADDR_NO_RANDOMIZE) == -1)
    std::puts("[spring-cbr] not reproducible: the system forbids turning off address randomisation");
  std::fflush(stdout);
  execv(arguments[2], arguments + 2);
  std::perror(arguments[2]);
  return 127;
}
