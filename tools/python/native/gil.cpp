#include "tools/python/native/gil.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace strop::python {
namespace {

/// A kernel may never return, and a daemon thread must not keep a process alive.
constexpr std::chrono::seconds kMostExitDelay(10);

std::atomic<int>& unlocked_threads() {
  static std::atomic<int> count = 0;
  return count;
}

void wait_for_unlocked_threads() {
  const auto deadline = std::chrono::steady_clock::now() + kMostExitDelay;
  while (unlocked_threads() > 0 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

Unlocked::Unlocked() {
  ++unlocked_threads();
  state_ = PyEval_SaveThread();
}

Unlocked::~Unlocked() {
  --unlocked_threads();
  try {
    PyEval_RestoreThread(state_);
  } catch (const abi::__forced_unwind&) {
    sleep_forever();
  }
}

void watch_for_exit() {
  Py_AtExit(wait_for_unlocked_threads);
  pthread_atfork(nullptr, nullptr, [] { unlocked_threads() = 0; });
}

void sleep_forever() {
  while (true) pause();
}

}  // namespace strop::python
