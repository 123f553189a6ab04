#include "ui/server/command.h"

#include <sys/wait.h>

#include <cstring>
#include <optional>
#include <utility>

#include "core/support/process.h"
#include "ui/server/query.h"

namespace strop::dashboard {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kLongestComplaint = 4000;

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
  const Clock::time_point deadline = Clock::now() + limit;
  std::optional<ProcessOutcome> outcome = run_process(
      std::move(words), [&] { return stop.stop_requested() || Clock::now() > deadline; });
  if (!outcome) {
    throw HttpError(HttpStatus::Unprocessable,
                    stop.stop_requested()
                        ? "the server is closing"
                        : fmt::format("compiling took over {} seconds", limit.count()));
  }
  if (outcome->status != 0) {
    throw HttpError(HttpStatus::Unprocessable,
                    complaint(outcome->status, outcome->err.substr(0, kLongestComplaint)));
  }
  return {std::move(outcome->out), std::move(outcome->err)};
}

}  // namespace strop::dashboard
