#include "core/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include "core/support/error.h"
#include "core/support/files.h"

namespace strop {
namespace {

constexpr std::chrono::milliseconds kPollInterval(5);

/// A file in memory. Unlike a pipe it never makes the child wait, and unlike one on a disk it is
/// neither cut short when that is full nor left behind by a kill.
class Capture {
 public:
  Capture() : descriptor_(memfd_create("output", MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw Error("cannot keep a program's output: {}", std::strerror(errno));
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  std::string text() const { return read_file(fmt::format("/proc/self/fd/{}", descriptor_)); }

 private:
  int descriptor_;
};

/// A parent may leave SIGCHLD ignored, and then the system discards every child's status.
void keep_statuses() {
  struct sigaction action{};
  sigaction(SIGCHLD, nullptr, &action);
  if (action.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);
}

pid_t spawn(std::vector<std::string>& words, const Capture& out, const Capture& err) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.descriptor(), STDERR_FILENO);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error("cannot start `{}`: {}", words[0], std::strerror(error));
  return pid;
}

}  // namespace

std::optional<ProcessOutcome> run_process(std::vector<std::string> words,
                                          const std::function<bool()>& give_up) {
  keep_statuses();
  const Capture out;
  const Capture err;
  const pid_t pid = spawn(words, out, err);
  int status = 0;
  while (waitpid(pid, &status, WNOHANG) == 0) {
    if (give_up()) {
      kill(pid, SIGKILL);
      waitpid(pid, nullptr, 0);
      return std::nullopt;
    }
    std::this_thread::sleep_for(kPollInterval);
  }
  return ProcessOutcome{status, out.text(), err.text()};
}

}  // namespace strop
