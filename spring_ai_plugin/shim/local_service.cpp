#include "shim/local_service.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <stdexcept>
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

// Only a refusal, or a socket file that is missing, shows that nothing listens.
template <typename Place>
bool isListening(int family, const Place& place) {
  const int probe = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const timeval limit{1, 0};
  setsockopt(probe, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
  const bool isFree = connect(probe, reinterpret_cast<const sockaddr*>(&place), sizeof(place)) != 0 &&
                      (errno == ECONNREFUSED || errno == ENOENT);
  close(probe);
  return !isFree;
}

bool isListening(uint16_t port) {
  return isListening(AF_INET, sockaddr_in{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}});
}

bool isListening(const std::string& socketFile) {
  sockaddr_un place{AF_UNIX, {}};
  socketFile.copy(place.sun_path, sizeof(place.sun_path) - 1);
  return isListening(AF_UNIX, place);
}

// The same rules as in bridge/service/addresses.py. In another's folder, the socket could be anyone's.
std::string ownSocketFile() {
  const char* chosen = std::getenv(kSocketFolderVariable);
  const std::string folder = chosen && *chosen ? chosen : kSocketFolderPrefix + std::to_string(geteuid());
  const std::string file = folder + "/" + kSocketName;
  const std::string remedy = std::string(". Set ") + kSocketFolderVariable + " to another folder";
  if (folder[0] != '/' || file.size() >= sizeof(sockaddr_un::sun_path))
    throw std::runtime_error(folder + " is not a full path, or is too long for a socket" + remedy);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat found;
  if (lstat(folder.c_str(), &found) != 0 || !S_ISDIR(found.st_mode) || found.st_uid != geteuid() ||
      (found.st_mode & (S_IRWXG | S_IRWXO)))
    throw std::runtime_error(folder + " is not a folder that only you can open" + remedy);
  return file;
}

std::string starterScript() { return shimFolder() / "start-service"; }

bool isInstalled() { return access(starterScript().c_str(), R_OK) == 0; }

bool isAutomatic(const std::string& option) { return option.empty() || option == "auto"; }

// An installed bot also turns to its user's own service when nothing listens on the local port that it names.
bool usesOwnService(const Engine& engine) {
  if (!engine.option("keys").empty()) return false;
  const std::string option = engine.option("service");
  const uint16_t port = loopbackPort(option);
  return isAutomatic(option) || (port != 0 && isInstalled() && !isListening(port));
}

// The service outlives the engine, so it must not hold the engine's port, or the pipe that a lobby waits on.
pid_t spawnDetached(const std::string& script) {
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

  const char* arguments[] = {"/bin/sh", script.c_str(), nullptr};
  pid_t child;
  const int error =
      posix_spawn(&child, arguments[0], &files, &attributes, const_cast<char**>(arguments), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error ? -1 : child;
}

}  // namespace

std::string serviceAddress(const Engine& engine) {
  if (usesOwnService(engine)) return "ipc://" + ownSocketFile();
  const std::string option = engine.option("service");
  return isAutomatic(option) ? kKeyedService : option;
}

void ensureLocalService(const Engine& engine, std::chrono::seconds patience) {
  if (!isInstalled() || !usesOwnService(engine)) return;
  std::string file;
  try {
    file = ownSocketFile();
  } catch (const std::runtime_error&) {
    return;  // the bot says why when it tries to connect
  }
  if (isListening(file)) return;

  engine.log("starting the service");
  const pid_t child = spawnDetached(starterScript());
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (bool hasEnded = child < 0; !isListening(file); hasEnded = waitpid(child, nullptr, WNOHANG) == child) {
    if (hasEnded) return engine.log("the service did not start. To see why, run `spring-cbr serve`");
    if (std::chrono::steady_clock::now() >= deadline) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace cbr
