#include "measure/cores.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

#include "core/support/error.h"
#include "core/target/host.h"
#include "measure/stopwatch.h"

namespace strop {
namespace {

struct ThreadState {
  bool running = false;
  std::string times_slept;
};

std::map<pid_t, ThreadState> other_threads() {
  std::map<pid_t, ThreadState> threads;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task")) {
    const pid_t id = std::stoi(entry.path().filename());
    if (id == gettid()) continue;
    std::ifstream status(entry.path() / "status");
    for (std::string line; std::getline(status, line);) {
      if (line.starts_with("State:\tR")) threads[id].running = true;
      if (line.starts_with("voluntary_ctxt_switches")) threads[id].times_slept = line;
    }
  }
  return threads;
}

}  // namespace

std::filesystem::path core_folder(const std::filesystem::path& sysfs, int core) {
  return sysfs / fmt::format("devices/system/cpu/cpu{}", core);
}

int physical_core(const std::filesystem::path& sysfs, int core) {
  std::ifstream siblings(core_folder(sysfs, core) / "topology/thread_siblings_list");
  int lowest = 0;
  return siblings >> lowest ? lowest : core;
}

void bind_thread(pid_t thread, const std::vector<int>& cores) {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  for (const int core : cores) CPU_SET(core, &mask);
  if (sched_setaffinity(thread, sizeof mask, &mask) != 0 && errno != ESRCH) {
    throw Error("cannot bind a thread to its core: {}", std::strerror(errno));
  }
}

void wait_for_idle_threads() {
  const Stopwatch waited;
  const auto is_running = [](const auto& thread) { return thread.second.running; };
  while (std::ranges::any_of(other_threads(), is_running)) {
    if (waited.seconds() > 10) throw Error("a library's idle threads do not stop spinning");
    sched_yield();
  }
}

Cores::Cores(int threads) : cores_(host_cores()) {
  if (threads < 1 || threads > count()) {
    throw InputError("cannot time {} threads on {} cores", threads, count());
  }
  cores_.resize(threads);
  unpin_caller();
}

void Cores::unpin_caller() const { bind_thread(gettid(), cores_); }

void Cores::pin_threads_of(const std::function<void()>& call) const {
  wait_for_idle_threads();
  std::map<pid_t, ThreadState> before = other_threads();
  unpin_caller();
  call();
  wait_for_idle_threads();

  bind_thread(gettid(), {cores_.front()});
  size_t position = 0;
  for (const auto& [id, state] : other_threads()) {
    const bool took_part = state.times_slept != before[id].times_slept;
    if (took_part) bind_thread(id, {cores_[++position % cores_.size()]});
  }
}

}  // namespace strop
