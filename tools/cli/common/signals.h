// Signal handlers with lifetimes. A handler can reach only static storage, so at most one object of
// each class may exist at a time.
#pragma once

#include <atomic>
#include <csignal>
#include <initializer_list>
#include <map>
#include <string>

namespace strop::cli {

/// Handles some signals, and gives them back to their earlier handlers at its end.
class ScopedHandler {
 public:
  ScopedHandler(std::initializer_list<int> signals, void (*handler)(int));
  ScopedHandler(const ScopedHandler&) = delete;
  ScopedHandler& operator=(const ScopedHandler&) = delete;
  ~ScopedHandler();

 private:
  std::map<int, struct sigaction> earlier_;
};

/// Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop, but leaves SIGHUP to `nohup`. Output
/// that has lost its reader fails from then on, and no longer ends the process.
class StopRequest {
 public:
  StopRequest();

  static const std::atomic<bool>& flag();

  /// As a shell reports a process that the signal ended: 128 plus its number.
  static int exit_status();

 private:
  ScopedHandler handler_;
  ScopedHandler hang_up_;
};

/// Makes a write past the limit on a file's size fail, as on a full disk, and not end the process.
void survive_oversized_files();

/// If generated code crashes meanwhile, prints the message and ends the process as failed.
class CrashReport {
 public:
  explicit CrashReport(std::string message);

 private:
  std::string message_;
  ScopedHandler handler_;
};

}  // namespace strop::cli
