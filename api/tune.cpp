#include "strop/tune.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "api/bridge.h"
#include "api/call.h"
#include "api/worker.h"
#include "core/support/text.h"
#include "core/target/program_isa.h"
#include "core/target/target_constants.h"
#include "db/database.h"
#include "measure/checker.h"
#include "search/tuner/tuner.h"

namespace strop::dsl {
namespace {

constexpr double kDefaultSeconds = 60;

Budget budget_of(const TuneOptions& options) {
  if (options.seconds && !(std::isfinite(*options.seconds) && *options.seconds > 0)) {
    throw InputError("the budget must be a positive number of seconds, not {}", *options.seconds);
  }
  if (options.trials && *options.trials < 1) {
    throw InputError("the budget must be at least 1 trial, not {}", *options.trials);
  }
  if (!options.seconds && !options.trials) return {.seconds = kDefaultSeconds};
  return {options.seconds, options.trials};
}

size_t find_input(const Program& program, const std::string& name) {
  std::vector<std::string> inputs;
  for (size_t i = 0; i < program.parameters.size(); ++i) {
    if (!program.parameters[i].read) continue;
    if (program.parameters[i].name == name) return i;
    inputs.push_back(program.parameters[i].name);
  }
  throw InputError("there is no input `{}`: it reads {}", name, quoted_list(inputs));
}

/// Checks the sizes and the inputs as a call would, and copies them into the request.
void add_workload(const TuneOptions& options, TuneRequest& request) {
  const Program& program = request.program;
  const Sizes none;
  api::Call call(program, none, &options.target);
  call.give_sizes(options.sizes);
  for (const auto& [name, input] : options.inputs) call.lend(find_input(program, name), input);
  call.settle_sizes();

  request.sizes = call.named_sizes();
  for (const auto& [name, input] : options.inputs) {
    request.inputs.emplace(name, call.copy_of(find_input(program, name)));
  }
}

TuneRequest make_request(const Function& function, const TuneOptions& options, Where where) {
  TuneRequest request{.program = api::to_internal(function),
                      .source = to_string(function),
                      .source_name = fmt::format("{}:{}", where.file_name(), where.line()),
                      .target = api::to_internal(options.target),
                      .cache = options.cold_cache ? CacheState::Cold : CacheState::Warm,
                      .seed = options.seed,
                      .worker = api::worker_command("tuning")};
  try {
    request.budget = budget_of(options);
    api::Access::require_available(options.target);
    request.program = with_constants_on(request.target, request.program, options.constants);
    request.target.isa = isa_for(request.program, request.target.isa);
    add_workload(options, request);
    require_room_to_check(specialize(request.program, request.sizes));
  } catch (const InputError& error) {
    throw InputError("cannot tune `{}`: {}", function.name(), error.what());
  }
  return request;
}

strop::TuneResult search(const TuneRequest& request, const TuneOptions& options) {
  TuneMonitor monitor{.stop = options.stop, .log = options.log, .notice = options.notice};
  if (options.progress) {
    monitor.progress = [&](const strop::TuneProgress& now) {
      options.progress({now.trials, now.failures, now.elapsed_seconds, now.best_seconds,
                        now.seconds_left, now.trials_left});
    };
  }
  // Two searches would spoil each other's timings, and both pin the one thread pool.
  static std::recursive_mutex machine;
  const std::lock_guard turn(machine);
  Database database =
      options.database.empty() ? Database::in_memory() : Database::open(options.database);
  return strop::tune(request, database, monitor);
}

}  // namespace

TuneResult tune(const Function& function, const TuneOptions& options, Where where) {
  return api::guarded(where, [&]() -> TuneResult {
    const TuneRequest request = make_request(function, options, where);
    const strop::TuneResult result = search(request, options);
    if (!result.best) {
      throw strop::Error("tuning `{}` found no schedule: {}{}{}", function.name(),
                         strop::to_string(result.end), result.cause.empty() ? "" : ": ",
                         result.cause);
    }
    return {.schedule = api::Access::schedule(function, request.sizes, where,
                                              [&](const Program&) { return *result.best; })
                            .with_constants(options.constants, where),
            .seconds = result.progress.best_seconds.value(),
            .default_seconds = result.progress.default_seconds,
            .trials = result.progress.trials,
            .failures = result.progress.failures};
  });
}

}  // namespace strop::dsl
