#include "tools/cli/slurm_results.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/ir/serialize.h"
#include "core/schedule/text.h"
#include "db/merge.h"
#include "tools/cli/db_source.h"

namespace strop::cli {
namespace {

using Item = nlohmann::json;
using WorkloadIds = std::map<RecordId, RecordId>;

/// Empty for a job that was killed.
Item items_of(const std::string& summary) {
  const Item document = Item::parse(summary, nullptr, false);
  if (document.is_object()) return document.at("workloads");
  return document.is_array() ? document : Item::array();
}

/// A node may find that two workloads are one, and then has no item for the second.
bool describes(const Item& item, const TuneRequest& request) {
  const std::string target = request.target.name();
  return item.at("kernel") == request.program.name && item.at("sizes") == request.sizes &&
         item.at("cache") == to_string(request.cache) &&
         item.at("target").get<std::string>().starts_with(target.substr(0, target.find(':')));
}

std::optional<double> number_at(const Item& item, const char* key) {
  return item.at(key).is_null() ? std::nullopt : std::optional(item.at(key).get<double>());
}

TuneResult result_of(const Item& item, const WorkloadIds& ids, const Database& database) {
  TuneResult result{.end = parse_end(item.at("end").get<std::string>()),
                    .progress = {.trials = item.at("trials"),
                                 .failures = item.at("failures"),
                                 .earlier_trials = item.at("earlier_trials"),
                                 .best_seconds = number_at(item, "seconds"),
                                 .default_seconds = number_at(item, "default_seconds"),
                                 .share_of_peak = number_at(item, "share_of_peak"),
                                 .elapsed_seconds = item.at("elapsed_seconds")}};
  if (const Item& cause = item.at("cause"); !cause.is_null()) result.cause = cause;
  if (const Item& steps = item.at("schedule"); !steps.is_null()) {
    result.best = parse_steps({"schedule", steps});
  }
  const Item& workload = item.at("workload");
  if (const auto merged = workload.is_null() ? ids.end() : ids.find(workload);
      merged != ids.end()) {
    result.workload = merged->second;
    if (const auto best = database.best_trial(result.workload)) {
      result.baselines = database.baselines(best->id);
    }
  }
  return result;
}

/// Where the first workload of that program and shape stands.
size_t place_in(const Plan& plan, const TuneRequest& request) {
  const std::string program = serialize(request.program);
  const auto is_alike = [&](const PlannedWorkload& other) {
    return other.request.sizes == request.sizes && serialize(other.request.program) == program;
  };
  return std::ranges::find_if(plan.workloads, is_alike) - plan.workloads.begin();
}

/// Empty unless all of the file went in.
std::optional<WorkloadIds> merge_job(const std::string& path, Database& database) {
  try {
    const MergeReport report = merge(database, open_source(path));
    note_left_out(path, report.damaged);
    return report.damaged.empty() ? std::optional(report.workload_ids) : std::nullopt;
  } catch (const InputError& error) {
    fmt::print(stderr, "strop: error: {}\n", error.what());
    return std::nullopt;
  }
}

}  // namespace

JobResults gather_results(const Plan& plan, size_t jobs, const JobFolder& folder,
                          Database& database) {
  JobResults gathered{.plan = {.from_file = plan.from_file}};
  std::multimap<size_t, std::pair<PlannedWorkload, TuneResult>> rows;
  for (size_t job = 0; job < jobs; ++job) {
    const std::optional<WorkloadIds> ids = merge_job(folder.database(job), database);
    if (!ids) {
      gathered.all_merged = false;
      continue;
    }
    const Item items = items_of(folder.summary(job));
    auto item = items.begin();
    for (PlannedWorkload& workload : shard_of(plan, job, jobs).workloads) {
      if (item == items.end() || !describes(*item, workload.request)) continue;
      workload.request.target =
          parse_target(item->at("target").get<std::string>(), item->at("threads"));
      workload.weight = item->at("weight");
      rows.emplace(place_in(plan, workload.request),
                   std::pair(workload, result_of(*item++, *ids, database)));
    }
  }
  for (auto& [place, row] : rows) {
    gathered.plan.workloads.push_back(std::move(row.first));
    gathered.results.push_back(std::move(row.second));
  }
  return gathered;
}

}  // namespace strop::cli
