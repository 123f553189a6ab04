#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <vector>

namespace strop::dashboard {

struct CommandOutput {
  std::string out;
  std::string err;
};

/// Runs a program to its end, with no shell between. If it fails, crashes, outlasts the limit or is
/// stopped, throws an HttpError that has its last words.
CommandOutput run_command(std::vector<std::string> words, std::chrono::seconds limit,
                          const std::stop_token& stop);

}  // namespace strop::dashboard
