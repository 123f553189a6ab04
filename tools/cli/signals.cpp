#include "tools/cli/signals.h"

#include <unistd.h>

#include <utility>

#include "tools/cli/commands.h"

namespace strop::cli {
namespace {

std::atomic<bool> stop_requested = false;
std::atomic<int> stop_signal = 0;
std::atomic<const std::string*> crash_message = nullptr;

void request_stop(int signal) {
  stop_signal = signal;
  stop_requested = true;
}

void report_crash(int /*signal*/) {
  // Several threads of a kernel may crash at once. The first speaks, and the rest wait for the end.
  if (const std::string* message = crash_message.exchange(nullptr)) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message->data(), message->size());
  } else {
    pause();
  }
  _exit(kExitFailed);
}

}  // namespace

ScopedHandler::ScopedHandler(std::initializer_list<int> signals, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  for (const int signal : signals) sigaction(signal, &action, &earlier_[signal]);
}

ScopedHandler::~ScopedHandler() {
  for (const auto& [signal, action] : earlier_) sigaction(signal, &action, nullptr);
}

StopRequest::StopRequest() : handler_({SIGINT, SIGTERM}, request_stop) {}

const std::atomic<bool>& StopRequest::flag() { return stop_requested; }

int StopRequest::exit_status() { return 128 + stop_signal; }

CrashReport::CrashReport(std::string message)
    : message_(std::move(message) + '\n'),
      handler_({SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP}, report_crash) {
  crash_message = &message_;
}

}  // namespace strop::cli
