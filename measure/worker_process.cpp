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

#include "measure/memory_cap.h"

namespace strop {
namespace {

[[noreturn]] void fail_to_start(const WorkerCommand& command, int error) {
  throw Error("cannot start the worker `{}`: {}", command.front(),
              std::generic_category().message(error));
}

/// After any other failure, the candidate may have damaged the references or the incumbent.
bool leaves_worker_sound(TrialStatus status) {
  return status == TrialStatus::Ok || status == TrialStatus::Refused ||
         status == TrialStatus::CompileError;
}

/// Whether any of them came to have something to read.
bool await_input(const std::vector<int>& sockets, double seconds) {
  std::vector<pollfd> watched;
  watched.reserve(sockets.size());
  for (const int socket : sockets) watched.push_back({.fd = socket, .events = POLLIN});
  return poll(watched.data(), watched.size(), static_cast<int>(std::ceil(seconds * 1e3))) > 0;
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

int64_t WorkerProcess::memory_bytes() const { return resident_bytes(pid_); }

void WorkerProcess::post(const Packet& request, double limit, TrialStatus if_late) {
  is_sound_ = false;
  limit_ = limit;
  if_late_ = if_late;
  request.send(socket_.get());  // If the child is dead, `collect` says so.
  since_post_ = Stopwatch();
}

std::optional<Packet> WorkerProcess::collect(double seconds) {
  // Read before the wait, so that a tuner that was suspended first looks for the reply.
  const bool late = since_post_.seconds() > limit_;
  const bool answered = await_input({socket_.get()}, late ? 0 : seconds);
  enforce_memory_cap();  // After an answer too, or the next request would get the blame.
  if (!answered) {
    if (!late) return std::nullopt;
    const char* goal = if_late_ == TrialStatus::CompileTimeout ? "compiled" : "done";
    throw CandidateFailure(if_late_, fmt::format("not {} after {:.1f} s", goal, limit_));
  }
  std::optional<Packet> reply = Packet::receive(socket_.get());
  if (!reply) report_death();
  const auto status = reply->take<TrialStatus>();
  is_sound_ = leaves_worker_sound(status);
  if (status != TrialStatus::Ok) throw CandidateFailure(status, reply->take_text());
  return reply;
}

void WorkerProcess::await_any(const std::vector<const WorkerProcess*>& workers, double seconds) {
  std::vector<int> sockets;
  sockets.reserve(workers.size());
  for (const WorkerProcess* worker : workers) sockets.push_back(worker->socket_.get());
  await_input(sockets, seconds);
}

void WorkerProcess::enforce_memory_cap() {
  if (memory_bytes() <= memory_cap_) return;
  kill_and_reap();
  throw CandidateFailure(TrialStatus::OutOfMemory,
                         fmt::format("the worker went over its {:.3g} GB of memory",
                                     static_cast<double>(memory_cap_) / 1e9));
}

void WorkerProcess::report_death() {
  // A process that has closed its socket is past the point where a signal changes its status.
  const int status = kill_and_reap();
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (signal == SIGKILL) {
    throw WorkerKilled(TrialStatus::OutOfMemory,
                       "the worker was killed, as happens when memory runs out");
  }
  std::string reason = signal != 0
                           ? fmt::format("the worker died: {}", strsignal(signal))
                           : fmt::format("the worker exited with status {}", WEXITSTATUS(status));
  if (const std::string line = last_line_of_output(); !line.empty()) reason += ": " + line;
  if (signal == SIGTERM || signal == SIGINT || signal == SIGHUP) {
    throw WorkerKilled(TrialStatus::Crash, reason);
  }
  throw CandidateFailure(TrialStatus::Crash, reason);
}

int WorkerProcess::kill_and_reap() {
  kill(-pid_, SIGKILL);  // Its whole group, as a driver may have started a compiler.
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

void fail_to_set_up(const CandidateFailure& failure) {
  if (failure.status == TrialStatus::Refused) throw InputError(failure.what());
  throw Error("cannot set up a worker: {}", failure.what());
}

}  // namespace strop
