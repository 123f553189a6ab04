#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace strop {

struct ProcessOutcome {
  int status = 0;  ///< As `waitpid` gives it.
  std::string out;
  std::string err;
};

/// Runs a program from the PATH to its end, with no shell between. Empty if `give_up` became true
/// first, which kills it. Throws Error if it cannot be started.
std::optional<ProcessOutcome> run_process(std::vector<std::string> words,
                                          const std::function<bool()>& give_up);

}  // namespace strop
