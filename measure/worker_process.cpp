#include "measure/worker_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstring>
#include <system_error>
#include <vector>

namespace strop {
namespace {

[[noreturn]] void fail_to_start(const WorkerCommand& command, int error) {
  throw Error("cannot start the worker `{}`: {}", command.front(),
              std::generic_category().message(error));
}

/// What posix_spawn does to the child before it runs the program.
class SpawnOptions {
 public:
  SpawnOptions(int socket, int output) {
    posix_spawn_file_actions_init(&actions_);
    posix_spawn_file_actions_adddup2(&actions_, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions_, output, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions_, socket, kWorkerSocket);
    posix_spawn_file_actions_addopen(&actions_, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_init(&attributes_);
    posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETPGROUP);
  }
  SpawnOptions(const SpawnOptions&) = delete;
  SpawnOptions& operator=(const SpawnOptions&) = delete;
  ~SpawnOptions() {
    posix_spawnattr_destroy(&attributes_);
    posix_spawn_file_actions_destroy(&actions_);
  }

  pid_t spawn(WorkerCommand command) const {
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);

    pid_t pid = 0;
    const int error = posix_spawn(&pid, words[0], &actions_, &attributes_, words.data(), environ);
    if (error != 0) fail_to_start(command, error);
    return pid;
  }

 private:
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

}  // namespace

WorkerProcess::Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

WorkerProcess::WorkerProcess(const WorkerCommand& command) {
  if (command.empty()) throw InternalError("the worker's command line is empty");

  output_.adopt(memfd_create("worker output", MFD_CLOEXEC));
  std::array<int, 2> ends{};
  if (output_.get() < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail_to_start(command, errno);
  }
  socket_.adopt(ends[0]);
  Descriptor far_end;
  far_end.adopt(ends[1]);
  pid_ = SpawnOptions(far_end.get(), output_.get()).spawn(command);
}

WorkerProcess::~WorkerProcess() {
  if (pid_ != 0) kill_and_reap();
}

void WorkerProcess::send(const Packet& request) const { request.send(socket_.get()); }

bool WorkerProcess::wait(double seconds) const {
  pollfd watched{.fd = socket_.get(), .events = POLLIN};
  return poll(&watched, 1, static_cast<int>(std::ceil(seconds * 1e3))) > 0;
}

std::optional<Packet> WorkerProcess::receive() const { return Packet::receive(socket_.get()); }

CandidateFailure WorkerProcess::cause_of_death() {
  // A process that has closed its socket is past the point where a signal changes its status.
  const int status = kill_and_reap();
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    return {TrialStatus::OutOfMemory, "the worker was killed, as happens when memory runs out"};
  }
  std::string reason = WIFSIGNALED(status)
                           ? fmt::format("the worker died: {}", strsignal(WTERMSIG(status)))
                           : fmt::format("the worker exited with status {}", WEXITSTATUS(status));
  if (const std::string line = last_line_of_output(); !line.empty()) reason += ": " + line;
  return {TrialStatus::Crash, reason};
}

int WorkerProcess::kill_and_reap() {
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  return status;
}

std::string WorkerProcess::last_line_of_output() const {
  constexpr off_t kLongest = 400;
  struct stat file{};
  if (fstat(output_.get(), &file) != 0) return {};

  std::string tail(kLongest, '\0');
  const off_t start = std::max<off_t>(0, file.st_size - kLongest);
  tail.resize(std::max<ssize_t>(0, pread(output_.get(), tail.data(), tail.size(), start)));
  tail.erase(tail.find_last_not_of('\n') + 1);
  return tail.substr(tail.rfind('\n') + 1);
}

}  // namespace strop
