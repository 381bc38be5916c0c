#include "launcher/engine_threads.hpp"

#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string_view>
#include <utility>

#include "launcher/interpose.hpp"

namespace cbr {
namespace {

struct Thread {
  void* (*routine)(void*);
  void* argument;
  pthread_t handle;
};

struct Signal {
  Signal() { sem_init(&semaphore, 0, 0); }
  void send() { sem_post(&semaphore); }
  void clear() {
    while (sem_trywait(&semaphore) == 0) continue;
  }
  void await(int64_t nanoseconds) {
    timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    nanoseconds += until.tv_nsec;
    until = {until.tv_sec + nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
    sem_clockwait(&semaphore, CLOCK_MONOTONIC, &until);
  }
  sem_t semaphore;
};

constexpr int64_t kLongestWait = 20'000'000;  // nanoseconds
constexpr size_t kStackSize = 8 << 20;
constexpr int kTriesToPark = 2000;  // a millisecond each

thread_local Thread self;
Thread server, heartbeat;
pthread_t restartedServer;
bool forked;

std::mutex parkingGate;
std::atomic<bool> parking, onDemand;
std::atomic<int> parked;
Signal serverWanted, serverDone;

void* run(void* thread) {
  self = *static_cast<Thread*>(thread);
  self.handle = pthread_self();
  delete static_cast<Thread*>(thread);
  return self.routine(self.argument);
}

Thread* identify() {
  thread_local Thread* const known = [] {
    char name[16] = {};
    prctl(PR_GET_NAME, name);
    return name == std::string_view("netcode")     ? &server
           : name == std::string_view("heartbeat") ? &heartbeat
                                                   : nullptr;
  }();
  return self.routine ? known : nullptr;
}

int threadCount() {
  std::error_code ignored;
  return std::distance(std::filesystem::directory_iterator("/proc/self/task", ignored), {});
}

}  // namespace

bool parkThreads() {
  parkingGate.lock();
  parking = true;
  for (int tries = 0; tries < kTriesToPark; ++tries, usleep(1000))
    if (server.routine && threadCount() == 1 + parked) return true;
  parking = false;
  parkingGate.unlock();
  return false;
}

// The heartbeat only keeps a network connection alive, and a local match has none.
void restartThreads() {
  parking = false;
  forked = true;
  if (pthread_create(&restartedServer, nullptr, run, new Thread(server)) != 0) std::abort();
}

void runServerOnce() {
  onDemand = true;
  serverDone.clear();
  serverWanted.send();
  serverDone.await(kLongestWait);
}

INTERPOSED int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, void* (*routine)(void*),
                              void* argument) noexcept {
  if (forked || attributes) return ORIGINAL(pthread_create)(handle, attributes, routine, argument);
  // A handle is an address in its thread's stack. After a fork, the C library gives the stacks that it made
  // to new threads, which pthread_join below would then mistake for the old ones.
  void* const stack =
      mmap(nullptr, kStackSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) return EAGAIN;
  mprotect(stack, getpagesize(), PROT_NONE);
  pthread_attr_t ownStack;
  pthread_attr_init(&ownStack);
  pthread_attr_setstack(&ownStack, stack, kStackSize);
  return ORIGINAL(pthread_create)(handle, &ownStack, run, new Thread{routine, argument, {}});
}

// The engine knows its threads by the handles that they had before the fork.
INTERPOSED int pthread_join(pthread_t handle, void** result) {
  if (forked && handle == heartbeat.handle) return 0;
  return ORIGINAL(pthread_join)(forked && handle == server.handle ? restartedServer : handle, result);
}

INTERPOSED int nanosleep(const timespec* duration, timespec* remaining) {
  Thread* const thread = identify();
  int status = 0;
  if (thread == &server && onDemand) {
    serverDone.send();
    serverWanted.await(kLongestWait);
  } else {
    status = ORIGINAL(nanosleep)(duration, remaining);
  }
  if (thread && parking) {
    *thread = self;
    ++parked;
    const std::lock_guard untilReleased(parkingGate);
  }
  return status;
}

}  // namespace cbr
