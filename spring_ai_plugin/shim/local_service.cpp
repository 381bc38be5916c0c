#include "shim/local_service.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <thread>

#include "shim/messages.hpp"
#include "shim/private_library.hpp"

namespace cbr {
namespace {

// 0 for any address but a port of 127.0.0.1.
uint16_t loopbackPort(std::string_view address) {
  if (address.substr(0, 6) == "tcp://") address.remove_prefix(6);
  const size_t colon = address.find(':');
  const std::string_view host = address.substr(0, colon);
  if (colon == address.npos || (host != "127.0.0.1" && host != "localhost")) return 0;
  uint16_t port = 0;
  const char* end = address.data() + address.size();
  return std::from_chars(address.data() + colon + 1, end, port).ptr == end ? port : 0;
}

// Only a refusal shows that the port is free.
bool isTaken(uint16_t port) {
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const timeval limit{1, 0};
  setsockopt(probe, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
  const sockaddr_in place{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  const bool isRefused =
      connect(probe, reinterpret_cast<const sockaddr*>(&place), sizeof(place)) != 0 && errno == ECONNREFUSED;
  close(probe);
  return !isRefused;
}

// The service outlives the engine, so it must not hold the engine's port, or the pipe that a lobby waits on.
pid_t spawnDetached(const std::string& script, const std::string& address) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int stream : {0, 1, 2}) posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, 3);
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const char* arguments[] = {"/bin/sh", script.c_str(), address.c_str(), nullptr};
  pid_t child;
  const int error =
      posix_spawn(&child, arguments[0], &files, &attributes, const_cast<char**>(arguments), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error ? -1 : child;
}

}  // namespace

void ensureLocalService(const Engine& engine, std::chrono::seconds patience) {
  const uint16_t port = loopbackPort(serviceAddress(engine));
  if (port == 0 || !engine.option("keys").empty()) return;
  const std::string script = shimFolder() / "start-service";
  if (access(script.c_str(), R_OK) != 0 || isTaken(port)) return;

  engine.log("starting the service");
  const pid_t child = spawnDetached(script, "127.0.0.1:" + std::to_string(port));
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (bool hasEnded = child < 0; !isTaken(port); hasEnded = waitpid(child, nullptr, WNOHANG) == child) {
    if (hasEnded) return engine.log("the service did not start. To see why, run `spring-cbr serve`");
    if (std::chrono::steady_clock::now() >= deadline) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace cbr
