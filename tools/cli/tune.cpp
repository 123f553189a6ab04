#include <algorithm>
#include <cstdio>
#include <map>

#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/target/program_isa.h"
#include "db/database.h"
#include "measure/checker.h"
#include "search/tuner/device.h"
#include "search/tuner/tuner.h"
#include "tools/cli/commands.h"
#include "tools/cli/output.h"
#include "tools/cli/signals.h"
#include "tools/cli/tune_report.h"
#include "tools/cli/workload.h"
#include "ui/progress_line.h"

namespace strop::cli {
namespace {

constexpr double kDefaultSecondsPerShape = 60;

Budget budget_per_shape(const TuneOptions& options, size_t shapes) {
  if (options.seconds) return {*options.seconds / static_cast<double>(shapes), options.trials};
  if (options.trials) return {.trials = options.trials};
  return {.seconds = kDefaultSecondsPerShape};
}

/// Everything but the sizes and the budget, which depend on the shapes.
TuneRequest make_request(const CommonOptions& common, const TuneOptions& options) {
  if (common.kernel.ends_with(".json")) {
    throw InputError("plan files are not supported yet: name a kernel, and repeat --size");
  }
  const Source source = load_source(common);
  TuneRequest request{.program = load_program(source, common),
                      .source = source.text,
                      .source_name = source.name,
                      .target = choose_runnable_target(common),
                      .cache = common.cache.value_or(CacheState::Warm),
                      .seed = common.seed,
                      .worker = {"/proc/self/exe", "worker"}};
  request.target.isa = isa_for(request.program, request.target.isa);
  request.inputs = load_inputs(request.program, options.inputs);
  if (options.strategy) request.strategy = parse_strategy(*options.strategy);
  return request;
}

/// The latest run of each shape that had this request's kernel, target and budget.
std::map<Sizes, RunState> earlier_runs(const Database& database, const TuneRequest& request) {
  const auto program = database.find_program(serialize(request.program));
  const auto device = find_host_device(database, request.target);
  if (!program || !device) return {};

  std::map<Sizes, RunState> states;
  for (const WorkloadRecord& workload : database.workloads()) {
    if (workload.program != program->id || workload.device != device->id ||
        workload.threads != request.target.threads || workload.cache != to_string(request.cache) ||
        workload.constants != constant_inputs(request.program)) {
      continue;
    }
    const std::vector<RunRecord> runs = database.runs(workload.id);
    if (!runs.empty() && runs.back().budget_seconds == request.budget.seconds &&
        runs.back().budget_trials == request.budget.trials) {
      states[workload.sizes] = runs.back().state;
    }
  }
  return states;
}

/// Shapes are tuned in order. So if finished ones lead up to one that was cut short, this is the
/// same command again, and they have had their share of its budget.
void drop_finished_shapes(std::vector<Sizes>& shapes, const Database& database,
                          const TuneRequest& request) {
  const std::map<Sizes, RunState> states = earlier_runs(database, request);
  const auto next = std::ranges::find_if_not(shapes, [&](const Sizes& sizes) {
    return states.contains(sizes) && states.at(sizes) == RunState::Finished;
  });
  if (next == shapes.end() || !states.contains(*next)) return;
  print_note("going on from the unfinished run of " + describe_shape(request.program, *next));
  shapes.erase(shapes.begin(), next);
}

TuneResult tune_with_progress(const TuneRequest& request, Database& database, bool verbose) {
  ProgressLine line(stderr);
  line.note("Tuning " + describe_workload(request.program, request.sizes, request.target));
  TuneMonitor monitor{.stop = &StopRequest::flag()};
  monitor.progress = [&](const TuneProgress& now) { line.update(progress_text(request, now)); };
  if (verbose) monitor.log = [&](const std::string& decision) { line.note(decision); };
  return tune(request, database, monitor);
}

}  // namespace

int tune_command(const CommonOptions& common, const TuneOptions& options) {
  TuneRequest request = make_request(common, options);
  std::vector<Sizes> shapes = choose_shapes(request.program, request.inputs, common);
  for (const Sizes& sizes : shapes) require_room_to_check(specialize(request.program, sizes));
  request.budget = budget_per_shape(options, shapes.size());
  Database database = Database::open(common.database);
  drop_finished_shapes(shapes, database, request);

  const StopRequest stop_request;
  std::vector<Json> summaries;
  int status = kExitDone;
  for (const Sizes& sizes : shapes) {
    request.sizes = sizes;
    const TuneResult result = tune_with_progress(request, database, common.verbose);
    summaries.push_back(summary_json(request, result));
    if (!common.json) fmt::print("{}", summary_text(request, result));
    std::fflush(stdout);

    if (result.end == TuneEnd::Failed) {
      fmt::print(stderr, "strop: error: no candidate worked for {}: {}\n",
                 describe_shape(request.program, sizes), result.cause);
      status = kExitFailed;
    } else if (result.end == TuneEnd::Interrupted) {
      print_note("interrupted; the same command goes on with the rest of the budget");
      status = StopRequest::exit_status();
      break;
    }
  }
  if (common.json) print_json(summaries);
  return status;
}

}  // namespace strop::cli
