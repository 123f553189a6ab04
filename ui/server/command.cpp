#include "ui/server/command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <optional>
#include <thread>

#include "core/support/files.h"
#include "core/support/temporary_directory.h"
#include "ui/server/query.h"

namespace strop::dashboard {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kPollInterval(5);
constexpr size_t kLongestComplaint = 4000;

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

/// The status that `waitpid` gives. Empty if the child had to be killed.
std::optional<int> wait_for(pid_t pid, Clock::time_point deadline, const std::stop_token& stop) {
  int status = 0;
  while (waitpid(pid, &status, WNOHANG) == 0) {
    if (stop.stop_requested() || Clock::now() > deadline) {
      kill(pid, SIGKILL);
      waitpid(pid, nullptr, 0);
      return std::nullopt;
    }
    std::this_thread::sleep_for(kPollInterval);
  }
  return status;
}

std::string complaint(int status, std::string said) {
  constexpr std::string_view kPrefix = "strop: error: ";
  if (said.starts_with(kPrefix)) said.erase(0, kPrefix.size());
  said.erase(said.find_last_not_of('\n') + 1);
  if (!WIFSIGNALED(status)) return said;
  return fmt::format("the compiler died: {}{}{}", strsignal(WTERMSIG(status)),
                     said.empty() ? "" : "\n", said);
}

}  // namespace

CommandOutput run_command(std::vector<std::string> words, std::chrono::seconds limit,
                          const std::stop_token& stop) {
  const TemporaryDirectory directory;
  const std::string out = directory.file("out");
  const std::string err = directory.file("err");
  const std::optional<int> status = wait_for(spawn(words, out, err), Clock::now() + limit, stop);
  if (!status) {
    throw HttpError(HttpStatus::Unprocessable,
                    stop.stop_requested()
                        ? "the server is closing"
                        : fmt::format("compiling took over {} seconds", limit.count()));
  }
  if (*status != 0) {
    throw HttpError(HttpStatus::Unprocessable,
                    complaint(*status, read_file(err, kLongestComplaint)));
  }
  return {read_file(out), read_file(err)};
}

}  // namespace strop::dashboard
