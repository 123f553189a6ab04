#include "core/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/temporary_directory.h"

namespace strop {
namespace {

constexpr std::chrono::milliseconds kPollInterval(5);

/// The child writes to files, which unlike pipes never make it wait.
pid_t spawn(std::vector<std::string>& words, const std::string& out, const std::string& err) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error("cannot start `{}`: {}", words[0], std::strerror(error));
  return pid;
}

}  // namespace

std::optional<ProcessOutcome> run_process(std::vector<std::string> words,
                                          const std::function<bool()>& give_up) {
  const TemporaryDirectory directory;
  const std::string out = directory.file("out");
  const std::string err = directory.file("err");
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
  return ProcessOutcome{status, read_file(out), read_file(err)};
}

}  // namespace strop
