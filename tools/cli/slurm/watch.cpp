#include "tools/cli/slurm/watch.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>
#include <vector>

#include "core/support/error.h"
#include "core/support/text.h"
#include "measure/stopwatch.h"
#include "tools/cli/common/signals.h"
#include "tools/cli/slurm/queue.h"
#include "ui/progress_line.h"

namespace strop::cli {
namespace {

/// A cluster's controller serves many users, so the longer the wait, the rarer the questions.
void pause_after(double waited_seconds) {
  const double seconds = std::clamp(waited_seconds / 20, 1.0, 30.0);
  for (const Stopwatch pause; pause.seconds() < seconds && !StopRequest::flag();) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

/// `2 PENDING (Priority), 6 RUNNING`.
std::string count_states(const std::vector<QueuedJob>& jobs) {
  std::map<std::string, int> counts;
  for (const QueuedJob& job : jobs) {
    const bool has_reason = job.state == "PENDING" && job.reason != "None";
    ++counts[has_reason ? fmt::format("{} ({})", job.state, job.reason) : job.state];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [state, count] : counts) parts.push_back(fmt::format("{} {}", count, state));
  return join(parts);
}

/// The running jobs take turns to show their own last line.
std::string progress_of(std::vector<QueuedJob> jobs, const JobFolder& folder, size_t turn) {
  std::string text = count_states(jobs);
  std::erase_if(jobs, [](const QueuedJob& job) { return job.state != "RUNNING"; });
  if (jobs.empty()) return text;
  const size_t shown = jobs[turn % jobs.size()].index;
  for (const std::string& line : folder.last_lines_of_log(shown, 1)) {
    text += fmt::format("; job {}: {}", shown, line);
  }
  return text;
}

}  // namespace

std::optional<EndStates> watch_jobs(const std::string& name, const JobFolder& folder) {
  ProgressLine line(stderr);
  const Stopwatch stopwatch;
  EndStates ends;
  for (size_t turn = 0; !StopRequest::flag(); ++turn) {
    try {
      const std::vector<QueuedJob> jobs = queued_jobs(name);
      for (const QueuedJob& job : jobs) {
        if (job.has_ended()) ends[job.index] = job.state;
      }
      if (std::ranges::all_of(jobs, &QueuedJob::has_ended)) return ends;
      line.update(progress_of(jobs, folder, turn));
    } catch (const Error& error) {
      // The jobs outlive a controller that restarts.
      if (!StopRequest::flag()) line.update(error.what());
    }
    pause_after(stopwatch.seconds());
  }
  return std::nullopt;
}

}  // namespace strop::cli
