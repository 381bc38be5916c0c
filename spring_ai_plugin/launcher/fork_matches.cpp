// Lets one loaded engine play any number of matches. When the game and the map are loaded and the first bot
// is about to be, the engine stops and forks once for each request. So no match sees what another has done.
// For the continuations of one match, it plays on and stops only at their branch.
//
// The standard input is a socket to bridge/engine/loaded.py. A request is a list of fields, each after its
// 32-bit length: the match's folder, then each blank and its value. It carries the descriptor for the match's
// output. It is answered with two integers: the process's id at once, and its exit code (or minus a signal)
// when it ends.
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <utility>

#include "launcher/blanks.hpp"
#include "launcher/engine_threads.hpp"
#include "launcher/interpose.hpp"

namespace cbr {
namespace {

constexpr int kIdleMilliseconds = 30'000;  // then the engine gives its memory back
constexpr int kControl = STDIN_FILENO;

const char* blankPrefix() { return std::getenv("SPRING_CBR_BLANK"); }
bool forksAtBranch() { return std::getenv("SPRING_CBR_FORK_AT_BRANCH"); }

[[noreturn]] void fail(const char* what) {
  std::printf("Fatal: [spring-cbr] %s\n", what);
  std::fflush(stdout);
  _exit(1);
}

// It allocates nothing, so that every fork starts from the same heap.
class Request {
 public:
  bool receive() {
    pollfd control{kControl, POLLIN, 0};
    if (TEMP_FAILURE_RETRY(poll(&control, 1, kIdleMilliseconds)) != 1) return false;
    alignas(cmsghdr) char attached[CMSG_SPACE(sizeof output)];
    iovec content{buffer_, sizeof buffer_};
    msghdr message{nullptr, 0, &content, 1, attached, sizeof attached, 0};
    const ssize_t size = TEMP_FAILURE_RETRY(recvmsg(kControl, &message, 0));
    if (size <= 0 || message.msg_flags & (MSG_TRUNC | MSG_CTRUNC) || !CMSG_FIRSTHDR(&message)) return false;
    std::memcpy(&output, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof output);
    unread_ = {buffer_, size_t(size)};
    return true;
  }

  // Empty after the last.
  std::string_view nextField() {
    uint32_t size;
    if (unread_.size() < sizeof size) return {};
    std::memcpy(&size, unread_.data(), sizeof size);
    const std::string_view field = unread_.substr(sizeof size, size);
    unread_.remove_prefix(sizeof size + field.size());
    return field;
  }

  int output = -1;

 private:
  char buffer_[1 << 17];
  std::string_view unread_;
};

void answer(int32_t number) { send(kControl, &number, sizeof number, MSG_NOSIGNAL); }

void fillBlanks(Request& request, const std::vector<char*>& places) {
  for (std::string_view blank; !(blank = request.nextField()).empty();) {
    const std::string_view value = request.nextField();
    int filled = 0;
    for (char* const place : places) {
      // A place may hold another blank, or the remains of a copy that has been freed.
      if (std::strncmp(place, blank.data(), blank.size()) != 0) continue;
      // The shim reads the teams from the script's own text, which a value's padding would cut short.
      if (place[-1] == '=' && place[blank.size()] == ';') continue;
      std::memcpy(place, value.data(), value.size());
      ++filled;
    }
    if (filled == 0) fail("the engine has not kept a value of the start script");
  }
}

// Forks share their place in each open file, such as the game's archive.
std::vector<std::pair<int, off_t>> placesInFiles() {
  std::vector<std::pair<int, off_t>> places;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    if (const int file = std::stoi(entry.path().filename()); entry.is_regular_file())
      places.emplace_back(file, lseek(file, 0, SEEK_CUR));
  return places;
}

void writeOutputTo(int file) {
  dup2(file, STDOUT_FILENO);
  dup2(file, STDERR_FILENO);
  close(file);
}

void becomeMatch(Request& request, const std::vector<char*>& blanks) {
  writeOutputTo(request.output);
  if (chdir(std::string(request.nextField()).c_str()) != 0) fail("the match's folder is gone");
  fillBlanks(request, blanks);
}

// Returns only in the process that is to play.
void forkForEachMatch() {
  const bool canFork = parkThreads();
  mallopt(M_TRIM_THRESHOLD, -1);  // so that each place that is found stays readable
  const std::vector<char*> blanks = findInMemory(blankPrefix());
  const auto files = placesInFiles();
  static Request request;
  if (!canFork) {
    if (!request.receive()) _exit(1);
    return becomeMatch(request, blanks);
  }

  std::puts("[spring-cbr] loaded");
  std::fflush(nullptr);
  writeOutputTo(open("/dev/null", O_WRONLY));
  if (chdir("/") != 0) _exit(1);
  for (const pid_t parent = getpid(); request.receive();) {
    // The last match is reaped only now, so that its id stayed safe to signal.
    waitpid(-1, nullptr, WNOHANG);
    const pid_t match = fork();
    if (match == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() != parent) _exit(1);
      for (const auto& [file, place] : files) lseek(file, place, SEEK_SET);
      becomeMatch(request, blanks);
      dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), kControl);
      return restartThreads();
    }
    if (match < 0) {
      writeOutputTo(request.output);
      fail("the system has no memory or process left for the match");
    }
    close(request.output);
    answer(match);
    siginfo_t end{};
    TEMP_FAILURE_RETRY(waitid(P_PID, match, &end, WEXITED | WNOWAIT));
    answer(end.si_code == CLD_EXITED ? end.si_status : -end.si_status);
  }
  _exit(0);
}

// Where this library cannot be preloaded, the engine reads the complete script and plays it the usual way.
__attribute__((constructor)) void chooseScript() {
  if (blankPrefix()) std::rename("script-with-blanks.txt", "script.txt");
}

}  // namespace

INTERPOSED void* dlopen(const char* path, int mode) noexcept {
  static bool loaded = false;
  const bool isBot = path && std::strstr(path, "/libSkirmishAI.so");
  if (!isBot || !blankPrefix() || forksAtBranch() || std::exchange(loaded, true))
    return ORIGINAL(dlopen)(path, mode);
  // Our own bot does nothing as it is opened, so the forks can share that work too.
  if (std::strstr(path, "/AdaptiveAAI/")) ORIGINAL(dlopen)(path, mode);
  forkForEachMatch();
  return ORIGINAL(dlopen)(path, mode);
}

// Each of our bots calls it at the branch; see shim/branch.hpp.
INTERPOSED void springCbrForkAtBranch() {
  static bool reached = false;
  if (blankPrefix() && forksAtBranch() && !std::exchange(reached, true)) forkForEachMatch();
}

}  // namespace cbr
