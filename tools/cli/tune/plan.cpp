#include "tools/cli/tune/plan.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>
#include <utility>

#include "core/ir/serialize.h"
#include "db/database.h"
#include "tools/cli/input/moment.h"
#include "tools/cli/input/plan_file.h"
#include "tools/cli/tune/plan_workloads.h"

namespace strop::cli {
namespace {

constexpr double kDefaultSecondsPerWorkload = 60;

bool is_plan_file(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  return strcasecmp(extension.c_str(), ".json") == 0 ||
         strcasecmp(extension.c_str(), ".jsonc") == 0;
}

void require_no_kernel_flags(const CommonOptions& common, const TuneOptions& options) {
  const auto refuse = [](bool given, const char* flag, const char* key) {
    if (!given) return;
    throw InputError("{} does not go with a plan: give its workloads the key `{}`", flag, key);
  };
  refuse(!common.kernel_name.empty(), "--kernel", "name");
  refuse(!common.sizes.empty(), "--size", "sizes");
  refuse(!common.defines.empty(), "--define", "defines");
  refuse(!common.constants.empty(), "--constant", "constants");
  refuse(!options.inputs.empty(), "--in", "inputs");
}

/// A job of a cluster may start late through nobody's mistake.
void require_ahead(std::time_t until, const TuneOptions& options) {
  if (until > std::time(nullptr) || options.shard) return;
  throw InputError("{} has passed, so there is no time to tune in", format_moment(until));
}

Plan load_plan_file(const CommonOptions& common, const TuneOptions& options, Machine machine) {
  require_no_kernel_flags(common, options);
  Problems problems(read_source(common.kernel));
  const PlanFile file = read_plan_file(problems, std::time(nullptr));
  Plan plan{.workloads = workloads_of_file(file, problems, common, machine),
            .seconds = options.seconds,
            .until = options.until,
            .from_file = true};
  if (!options.seconds && !options.until) {
    plan.seconds = file.seconds;
    if (file.until) {
      plan.until = file.until->value;
      problems.attempt(file.until->span, [&] { require_ahead(*plan.until, options); });
    }
  }
  if (machine == Machine::This && !options.dry_run) {
    problems.attempt({}, [&] { require_writable_database(common.database); });
  }
  problems.require_none();
  return plan;
}

/// The workloads of one program and shape. They stay together, as another machine may find that
/// they are one.
struct ShapeGroup {
  std::vector<size_t> workloads;
  double load = 0;
};

std::vector<ShapeGroup> groups_by_falling_load(const Plan& plan) {
  std::map<std::pair<std::string, Sizes>, size_t> places;
  std::vector<ShapeGroup> groups;
  for (size_t i = 0; i < plan.workloads.size(); ++i) {
    const TuneRequest& request = plan.workloads[i].request;
    const auto [place, is_new] =
        places.emplace(std::pair(serialize(request.program), request.sizes), groups.size());
    ShapeGroup& group = is_new ? groups.emplace_back() : groups[place->second];
    const Work work = count_work(specialize(request.program, request.sizes));
    group.workloads.push_back(i);
    group.load += plan.workloads[i].weight * (work.operations + work.bytes);
  }
  std::ranges::sort(groups, {}, [](const ShapeGroup& group) {
    return std::pair(-group.load, group.workloads.front());
  });
  return groups;
}

}  // namespace

void require_writable_database(const std::string& path) {
  const std::filesystem::path file = std::filesystem::absolute(path);
  if (access(file.parent_path().c_str(), W_OK) != 0 ||
      (access(file.c_str(), W_OK) != 0 && errno != ENOENT)) {
    throw InputError("cannot write the database {}: {}", path, std::strerror(errno));
  }
  Database::open_untouched(path);
}

Plan load_plan(const CommonOptions& common, const TuneOptions& options, Machine machine) {
  if (options.until) require_ahead(*options.until, options);
  const StrategyKind strategy =
      options.strategy ? parse_strategy(*options.strategy) : StrategyKind::Evolutionary;
  Plan plan = is_plan_file(common.kernel)
                  ? load_plan_file(common, options, machine)
                  : Plan{workloads_of_flags(common, options.inputs, machine), options.seconds,
                         options.until};
  for (PlannedWorkload& workload : plan.workloads) {
    workload.request.budget.trials = options.trials;
    workload.request.seed = common.seed;
    workload.request.strategy = strategy;
    workload.request.worker = {"/proc/self/exe", "worker"};
  }
  return plan;
}

size_t most_shards(const Plan& plan) { return groups_by_falling_load(plan).size(); }

Plan shard_of(const Plan& plan, size_t index, size_t count) {
  const std::vector<ShapeGroup> groups = groups_by_falling_load(plan);
  if (count > groups.size()) {
    throw InputError("the plan has work for at most {} shards, not {}", groups.size(), count);
  }
  Plan shard{.seconds = plan.seconds, .until = plan.until, .from_file = plan.from_file};
  std::vector<std::pair<double, size_t>> burdens(count);  // The load, and how many groups bear it.
  for (const ShapeGroup& group : groups) {
    const auto lightest = std::ranges::min_element(burdens);
    *lightest = {lightest->first + group.load, lightest->second + 1};
    if (std::cmp_not_equal(lightest - burdens.begin(), index)) continue;
    for (const size_t i : group.workloads) shard.workloads.push_back(plan.workloads[i]);
  }
  return shard;
}

Campaign campaign_of(const Plan& plan) {
  Campaign campaign{.workloads = {plan.workloads.begin(), plan.workloads.end()},
                    .seconds = plan.seconds,
                    .deadline = plan.until};
  if (!plan.seconds && !plan.until && !plan.workloads.front().request.budget.trials) {
    campaign.seconds = kDefaultSecondsPerWorkload * static_cast<double>(plan.workloads.size());
  }
  return campaign;
}

}  // namespace strop::cli
