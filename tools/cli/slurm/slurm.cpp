// `strop tune --slurm`: submits a plan as a job array, or finds the array again, and merges it.
#include "tools/cli/slurm/slurm.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <set>
#include <utility>

#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/ir/sizes_text.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "db/merge.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/signals.h"
#include "tools/cli/input/moment.h"
#include "tools/cli/input/shell_words.h"
#include "tools/cli/slurm/folder.h"
#include "tools/cli/slurm/queue.h"
#include "tools/cli/slurm/results.h"
#include "tools/cli/slurm/watch.h"
#include "tools/cli/tune/plan.h"
#include "tools/cli/tune/plan_report.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

constexpr size_t kDefaultJobs = 8;
constexpr size_t kLinesOfLog = 10;

/// Stands for a command, on any login node. A deadline is left out: `07:00` is another moment to
/// one who comes back for the results at eight.
std::string key_of(const Plan& plan, const SlurmOptions& options, size_t jobs) {
  std::string text =
      fmt::format("{} {} {} {} {}", join_words(options.arguments), join_words(*options.sbatch),
                  jobs, plan.seconds.value_or(0), plan.until.has_value());
  for (const PlannedWorkload& workload : plan.workloads) {
    const TuneRequest& request = workload.request;
    text +=
        fmt::format("\n{} {} {} {} {} {}", serialize(request.program), format_sizes(request.sizes),
                    workload.weight, target_kind(request.target),
                    workload.names_threads ? request.target.threads : 0, to_string(request.cache));
    for (const std::string& name : constant_inputs(request.program)) text += ' ' + name;
  }
  return digest(text).substr(0, 16);
}

/// On every device, as only a node knows its own.
std::vector<RecordId> known_workloads(const Database& database, const Plan& shard) {
  std::set<std::pair<RecordId, Sizes>> wanted;
  for (const PlannedWorkload& workload : shard.workloads) {
    if (const auto program = database.find_program(serialize(workload.request.program))) {
      wanted.emplace(program->id, workload.request.sizes);
    }
  }
  std::vector<RecordId> ids;
  for (const WorkloadRecord& workload : database.workloads()) {
    if (wanted.contains({workload.program, workload.sizes})) ids.push_back(workload.id);
  }
  return ids;
}

/// The longest that a job tunes for, if it starts at once.
std::optional<double> job_seconds(const Plan& shard) {
  const std::optional<double> seconds = campaign_of(shard).seconds;
  if (!shard.until) return seconds;
  const double left = std::difftime(*shard.until, std::time(nullptr));
  return std::min(left, seconds.value_or(left));
}

class Submitter {
 public:
  Submitter(const Plan& plan, size_t jobs, const CommonOptions& common, const SlurmOptions& options)
      : plan_(plan),
        jobs_(jobs),
        common_(common),
        options_(options),
        folder_(common.database, key_of(plan, options, jobs)) {}

  int run() {
    for (const std::string& other : folder_.siblings()) {
      print_note(
          fmt::format("another command's jobs are in {}; running it again merges them", other));
    }
    const std::optional<std::string> earlier = earlier_array();
    if (earlier) {
      fmt::print(stderr, "Going on with the job array {}, in {}\n", *earlier, folder_.path());
    }
    const std::string name = earlier ? *earlier : submit_unfinished();
    folder_.stop_sharing_lock();
    print_note(fmt::format("to cancel the jobs: scancel --name={}", name));

    const StopRequest stop_request;
    if (const std::optional<EndStates> ends = watch_jobs(name, folder_)) return conclude(*ends);
    print_note(
        fmt::format("the jobs go on. The same command waits for them and merges their "
                    "results; `scancel --name={}` cancels them",
                    name));
    return StopRequest::exit_status();
  }

 private:
  bool any_started() const {
    for (size_t job = 0; job < jobs_; ++job) {
      if (folder_.has_started(job)) return true;
    }
    return false;
  }

  std::vector<size_t> unfinished() const {
    std::vector<size_t> jobs;
    for (size_t job = 0; job < jobs_; ++job) {
      if (!folder_.is_finished(job)) jobs.push_back(job);
    }
    return jobs;
  }

  /// A name that Slurm does not know, with no job started, never got as far as sbatch. An array
  /// whose end was reported may have been requeued by hand since.
  std::optional<std::string> earlier_array() const {
    std::optional<std::string> name = folder_.submission();
    if (name && (any_started() || !queued_jobs(*name).empty())) return name;
    name = folder_.ended_submission();
    if (!name || unfinished().empty()) return name;
    return std::ranges::all_of(queued_jobs(*name), &QueuedJob::has_ended) ? std::nullopt : name;
  }

  std::vector<std::string> job_command() const {
    std::vector<std::string> words{std::filesystem::read_symlink("/proc/self/exe"), "tune"};
    words.insert(words.end(), options_.arguments.begin(), options_.arguments.end());
    if (plan_.seconds) words.push_back(fmt::format("--time={:f}s", *plan_.seconds));
    if (plan_.until) words.push_back(fmt::format("--until=@{}", *plan_.until));
    if (common_.verbose) words.emplace_back("--verbose");
    return words;
  }

  /// Seeds the databases of the jobs that have work left, and works out what they need.
  JobArray prepare() const {
    if (plan_.until && *plan_.until <= std::time(nullptr)) {
      throw InputError("{} has passed, so there is no time to tune in",
                       format_moment(*plan_.until));
    }
    JobArray array{.jobs = unfinished(),
                   .script = folder_.write_script(job_command(), jobs_),
                   .log_folder = folder_.path(),
                   .options = *options_.sbatch};
    const std::optional<Database> known = Database::open_existing(common_.database);
    for (const size_t job : array.jobs) {
      const Plan shard = shard_of(plan_, job, jobs_);
      folder_.forget_outcome(job);
      Database own = Database::open(folder_.database(job));
      if (known) merge(own, *known, known_workloads(*known, shard));
      array.seconds = std::max(array.seconds, job_seconds(shard));
      for (const PlannedWorkload& workload : shard.workloads) {
        if (!workload.names_threads) continue;
        array.cores = std::max(array.cores.value_or(1), workload.request.target.threads);
      }
    }
    return array;
  }

  std::string submit_unfinished() {
    JobArray array;
    try {
      array = prepare();
      array.name = folder_.begin_submission();
      if (const std::string said = submit(array); !said.empty()) fmt::print(stderr, "{}\n", said);
    } catch (const InputError&) {
      folder_.end_submission();
      if (!any_started()) folder_.remove();
      throw;
    }
    fmt::print(stderr, "Submitted {} as the job array {}, in {}\n",
               format_count(std::ssize(array.jobs), "job"), array.name, folder_.path());
    return array.name;
  }

  void report_failure(size_t job, const EndStates& ends) const {
    const auto end = ends.find(ends.contains(job) ? job : kRestOfArray);
    std::string how = end != ends.end() ? "ended as " + end->second : "failed";
    if (const auto status = folder_.exit_status(job))
      how += fmt::format(", with exit status {}", *status);
    if (!folder_.has_started(job)) {
      fmt::print(stderr,
                 "strop: error: job {} {}. It has no log: it never started, or its node cannot "
                 "write in {}\n",
                 job, how, folder_.path());
      return;
    }
    fmt::print(stderr, "strop: error: job {} {}. Its log ends:\n", job, how);
    for (const std::string& line : folder_.last_lines_of_log(job, kLinesOfLog)) {
      fmt::print(stderr, "  {}\n", line);
    }
  }

  int conclude(const EndStates& ends) {
    Database database = Database::open(common_.database);
    const JobResults gathered = gather_results(plan_, jobs_, folder_, database);
    print_summary(gathered.plan, gathered.results, common_.json);
    std::fflush(stdout);

    int status = gathered.all_merged ? kExitDone : kExitFailed;
    for (size_t job = 0; job < jobs_; ++job) {
      if (folder_.exit_status(job) == kExitDone) continue;
      report_failure(job, ends);
      status = kExitFailed;
    }
    tidy_up(gathered.all_merged);
    return status;
  }

  void tidy_up(bool all_merged) {
    if (const std::vector<size_t> jobs = unfinished(); !jobs.empty()) {
      folder_.end_submission();
      print_note(fmt::format("the same command submits {} again, with the rest of the budget",
                             format_count(std::ssize(jobs), "unfinished job")));
    } else if (all_merged) {
      folder_.remove();
    } else {
      print_note(
          fmt::format("the same command merges {} again, until it is removed", folder_.path()));
    }
  }

  const Plan& plan_;
  size_t jobs_;
  const CommonOptions& common_;
  const SlurmOptions& options_;
  JobFolder folder_;
};

}  // namespace

int slurm_command(const CommonOptions& common, const TuneOptions& tune,
                  const SlurmOptions& options) {
  // It is read as by a job, whose deadline may have passed: that is when the results are fetched.
  TuneOptions as_job = tune;
  if (!tune.dry_run) as_job.shard = Shard();
  const Plan plan = load_plan(common, as_job, Machine::Other);
  const size_t jobs = std::min(options.jobs.value_or(kDefaultJobs), most_shards(plan));
  if (tune.dry_run) {
    print_dry_run(plan, common.json);
    print_note(fmt::format("it would submit {}, each with the whole budget for its own workloads",
                           format_count(static_cast<int64_t>(jobs), "job")));
    return kExitDone;
  }
  require_writable_database(common.database);
  return Submitter(plan, jobs, common, options).run();
}

}  // namespace strop::cli
