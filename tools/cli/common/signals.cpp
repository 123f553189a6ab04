#include "tools/cli/common/signals.h"

#include <unistd.h>

#include <utility>

#include "tools/cli/common/options.h"

namespace strop::cli {
namespace {

std::atomic<bool> stop_requested = false;
std::atomic<int> stop_signal = 0;
std::atomic<const std::string*> crash_message = nullptr;

void request_stop(int signal) {
  stop_signal = signal;
  stop_requested = true;
}

/// Unlike SIG_IGN, a handler is not passed on to the programs that this one starts.
void do_nothing(int /*signal*/) {}

bool is_ignored(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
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

StopRequest::StopRequest()
    : handler_({SIGINT, SIGTERM}, request_stop),
      hang_up_({SIGHUP}, is_ignored(SIGHUP) ? SIG_IGN : request_stop) {
  std::signal(SIGPIPE, do_nothing);
}

const std::atomic<bool>& StopRequest::flag() { return stop_requested; }

int StopRequest::exit_status() { return 128 + stop_signal; }

void survive_oversized_files() { std::signal(SIGXFSZ, do_nothing); }

CrashReport::CrashReport(std::string message)
    : message_(std::move(message) + '\n'),
      handler_({SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP}, report_crash) {
  crash_message = &message_;
}

}  // namespace strop::cli
