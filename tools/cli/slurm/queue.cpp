#include "tools/cli/slurm/queue.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <sstream>
#include <string_view>
#include <utility>

#include "core/support/error.h"
#include "core/support/process.h"
#include "tools/cli/common/signals.h"
#include "tools/cli/input/shell_words.h"

namespace strop::cli {
namespace {

struct ReservedOption {
  std::string_view name;
  std::string_view letter;
  std::string_view why;
};

constexpr std::array<ReservedOption, 9> kReserved{{
    {"--array", "-a", "--slurm-jobs sets the size of the array"},
    {"--job-name", "-J", "Strop finds its jobs by their name"},
    {"--output", "-o", "Strop keeps the logs beside the database"},
    {"--error", "-e", "Strop keeps the logs beside the database"},
    {"--clusters", "-M", "set SLURM_CLUSTERS, which squeue reads too"},
    {"--chdir", "-D", "the jobs run in this folder"},
    {"--wait", "-W", "Strop waits for the jobs itself"},
    {"--wrap", "", "Strop writes the script"},
    {"--test-only", "", "--dry-run submits nothing"},
}};

constexpr std::array<std::string_view, 9> kEndStates{"BOOT_FAIL",     "CANCELLED", "COMPLETED",
                                                     "DEADLINE",      "FAILED",    "NODE_FAIL",
                                                     "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};

/// Two of those options can also come from variables that only sbatch reads.
void refuse_reserved_variables() {
  const auto value = [](const char* name) {
    const char* text = std::getenv(name);
    return std::string_view(text != nullptr ? text : "");
  };
  if (!value("SBATCH_WAIT").empty()) {
    throw InputError("unset SBATCH_WAIT: Strop waits for the jobs itself");
  }
  if (!value("SBATCH_CLUSTERS").empty() && value("SBATCH_CLUSTERS") != value("SLURM_CLUSTERS")) {
    throw InputError("squeue does not read SBATCH_CLUSTERS: set SLURM_CLUSTERS in its place");
  }
}

std::string trimmed(std::string text) {
  text.erase(text.find_last_not_of(" \n") + 1);
  return text;
}

/// For a pattern of file names, in which a backslash would turn off the job's number.
std::string escaped(const std::string& folder) {
  std::string pattern;
  for (const char letter : folder) {
    if (letter == '\\') throw InputError("Slurm cannot log to {}: it has a backslash", folder);
    pattern.append(letter == '%' ? 2 : 1, letter);
  }
  return pattern;
}

/// With room to start, and for a closing that overruns.
double time_limit_minutes(double seconds) { return std::ceil(1.05 * seconds / 60) + 5; }

/// Of two values of an option, sbatch takes the later.
std::vector<std::string> sbatch_command(const JobArray& array) {
  std::vector<std::string> words{"sbatch", "--requeue"};
  if (array.seconds)
    words.push_back(fmt::format("--time={:.0f}", time_limit_minutes(*array.seconds)));
  if (array.cores) words.push_back(fmt::format("--cpus-per-task={}", *array.cores));
  words.insert(words.end(), array.options.begin(), array.options.end());
  const std::string log = escaped(array.log_folder) + "/%a.log";
  words.insert(words.end(),
               {"--job-name=" + array.name, fmt::format("--array={}", fmt::join(array.jobs, ",")),
                "--output=" + log, "--error=" + log, "--open-mode=append", array.script});
  return words;
}

bool is_queued(const std::string& name, const std::string& complaint) {
  try {
    return !queued_jobs(name).empty();
  } catch (const Error&) {
    throw Error("cannot submit the jobs:\n{}", complaint);
  }
}

}  // namespace

std::vector<std::string> sbatch_options(const std::string& text) {
  refuse_reserved_variables();
  std::vector<std::string> words = split_words(text);
  if (!words.empty() && !words.front().starts_with('-')) {
    throw InputError("--slurm takes sbatch's options, such as \"--partition={}\", and not `{}`",
                     words.front(), words.front());
  }
  for (const std::string& word : words) {
    // sbatch takes the start of a name for the whole.
    const std::string start = word.substr(0, word.find('='));
    for (const auto& [name, letter, why] : kReserved) {
      if ((start.size() > 2 && name.starts_with(start)) ||
          (!letter.empty() && word.starts_with(letter))) {
        throw InputError("--slurm cannot take {}: {}", name, why);
      }
    }
  }
  return words;
}

std::string submit(const JobArray& array) {
  std::vector<std::string> words = sbatch_command(array);
  ProcessOutcome outcome;
  try {
    outcome = run_process(std::move(words), [] { return false; }).value();
  } catch (const Error& error) {
    throw InputError("{}\n  --slurm needs Slurm's commands on the PATH, as on a login node",
                     error.what());
  }
  std::string said = trimmed(outcome.err);
  // A busy controller may take the jobs and be too late to say so.
  if (outcome.status == 0 || is_queued(array.name, said)) return said;
  throw InputError("Slurm refused the jobs:\n{}", said);
}

bool QueuedJob::has_ended() const { return std::ranges::count(kEndStates, state) > 0; }

std::vector<QueuedJob> queued_jobs(const std::string& name) {
  // A filter from the user's environment could hide a job, which would then seem to have ended.
  std::vector<std::string> words{"env"};
  for (const char* filter : {"ACCOUNT", "LICENSES", "PARTITION", "QOS"}) {
    words.insert(words.end(), {"-u", fmt::format("SQUEUE_{}", filter)});
  }
  words.insert(words.end(),
               {"squeue", "--all", "--array", "--noheader", "--states=all", "--format=%K %T %r",
                "--name=" + name, fmt::format("--user={}", getuid())});
  const auto outcome = run_process(std::move(words), [] { return StopRequest::flag().load(); });
  if (!outcome || outcome->status != 0) {
    throw Error("cannot ask Slurm about the jobs: {}",
                outcome ? trimmed(outcome->err) : "interrupted");
  }

  std::vector<QueuedJob> jobs;
  std::istringstream lines(outcome->out);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    QueuedJob job;
    std::string index;
    if (!(fields >> index >> job.state)) continue;
    if (index != "N/A" && !(std::istringstream(index) >> job.index)) continue;  // A cluster's name.
    std::getline(fields >> std::ws, job.reason);
    jobs.push_back(std::move(job));
  }
  return jobs;
}

}  // namespace strop::cli
