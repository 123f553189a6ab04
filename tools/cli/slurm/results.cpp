#include "tools/cli/slurm/results.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <tuple>
#include <utility>

#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/support/error.h"
#include "db/merge.h"
#include "search/tuner/recorded.h"
#include "tools/cli/common/db_source.h"

namespace strop::cli {
namespace {

using Item = nlohmann::json;

/// Its result's `workload` is an id of the job's database, until that is merged.
struct Row {
  PlannedWorkload planned;
  TuneResult result{.end = TuneEnd::Interrupted};
};

RunRecord latest_run(const Database& database, RecordId workload) {
  const std::vector<RunRecord> runs = database.runs(workload);
  return runs.empty() ? RunRecord() : std::ranges::max(runs, {}, &RunRecord::updated_at);
}

/// Over all the starts of the job, of which a summary may know only the last. The best is under the
/// compiler of the newest trial, as the node's may not be this machine's.
TuneResult with_numbers(const Database& database, const TuneResult& summary) {
  std::string compiler;
  database.for_each_trial({summary.workload}, 1,
                          [&](const TrialRecord& newest) { compiler = newest.compiler; });
  TuneResult result =
      recorded_result(database, latest_run(database, summary.workload), summary.end, compiler);
  result.cause = summary.cause;
  return result;
}

bool is_of_kind(const std::string& target, const TuneRequest& request) {
  return target.starts_with(target_kind(request.target));
}

bool describes(const Item& item, const TuneRequest& request) {
  return item.at("kernel") == request.program.name && item.at("sizes") == request.sizes &&
         item.at("cache") == to_string(request.cache) && is_of_kind(item.at("target"), request);
}

/// A node may find that two workloads are one, and then has no item for the second.
std::vector<Row> rows_of_summary(const Plan& shard, const Item& items) {
  std::vector<Row> rows;
  auto item = items.begin();
  for (const PlannedWorkload& planned : shard.workloads) {
    if (item == items.end() || !describes(*item, planned.request)) continue;
    Row& row = rows.emplace_back(Row{planned});
    row.planned.request.target =
        parse_target(item->at("target").get<std::string>(), item->at("threads"));
    row.planned.weight = item->at("weight");
    row.result.end = parse_end(item->at("end").get<std::string>());
    if (const Item& cause = item->at("cause"); !cause.is_null()) row.result.cause = cause;
    if (const Item& id = item->at("workload"); !id.is_null()) row.result.workload = id;
    ++item;
  }
  return rows;
}

/// What a node made of the workload. Those that were last tuned before `since` are only seeds.
std::optional<WorkloadRecord> find_tuned(const Database& database, const PlannedWorkload& planned,
                                         double since) {
  const TuneRequest& request = planned.request;
  const std::optional<ProgramRecord> program = database.find_program(serialize(request.program));
  std::vector<WorkloadRecord> found = database.workloads();
  std::erase_if(found, [&](const WorkloadRecord& each) {
    return !program || each.program != program->id || each.sizes != request.sizes ||
           each.cache != to_string(request.cache) || !is_of_kind(each.target, request) ||
           each.constants != constant_inputs(request.program) ||
           (planned.names_threads && each.threads != request.target.threads) ||
           latest_run(database, each.id).updated_at < since;
  });
  if (found.empty()) return std::nullopt;
  return std::ranges::max(found, {}, [&](const WorkloadRecord& each) {
    return std::tuple(each.target == request.target.name(), each.threads, each.id);
  });
}

/// For a job that was killed, or never started.
std::vector<Row> rows_of_records(const Plan& shard, const Database& database, double since) {
  std::vector<Row> rows;
  for (const PlannedWorkload& planned : shard.workloads) {
    Row row{planned};
    if (const std::optional<WorkloadRecord> tuned = find_tuned(database, planned, since)) {
      const auto same =
          std::ranges::find(rows, tuned->id, [](const Row& each) { return each.result.workload; });
      if (same != rows.end()) {
        same->planned.weight += planned.weight;
        continue;
      }
      row.planned.request.target = parse_target(tuned->target, tuned->threads);
      row.result.workload = tuned->id;
      const RunRecord run = latest_run(database, tuned->id);
      if (run.state == RunState::Finished) row.result.end = parse_end(run.ending);
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

std::vector<Row> rows_of_job(const Plan& shard, const JobFolder& folder, size_t job,
                             const Database& own) {
  const Item summary = Item::parse(folder.summary(job), nullptr, false);
  if (summary.is_discarded()) return rows_of_records(shard, own, folder.made_at());
  return rows_of_summary(shard, summary.at("workloads"));
}

struct MergedJob {
  std::vector<Row> rows;
  bool is_whole = false;  ///< All of its file went in.
};

MergedJob merge_job(const Plan& shard, const JobFolder& folder, size_t job, Database& database) {
  try {
    const Database own = open_source(folder.database(job));
    const MergeReport report = merge(database, own);
    note_left_out(folder.database(job), report.damaged);
    std::vector<Row> rows = rows_of_job(shard, folder, job, own);
    for (auto& [planned, result] : rows) {
      const auto merged = report.workload_ids.find(result.workload);
      if (merged != report.workload_ids.end()) result = with_numbers(own, result);
      result.workload = merged != report.workload_ids.end() ? merged->second : 0;
    }
    return {std::move(rows), report.damaged.empty()};
  } catch (const InputError& error) {
    fmt::print(stderr, "strop: error: {}\n", error.what());
    MergedJob unread;
    for (const PlannedWorkload& planned : shard.workloads) unread.rows.push_back({planned});
    return unread;
  }
}

/// Where the first workload of that program and shape stands.
size_t place_in(const Plan& plan, const TuneRequest& request) {
  const std::string program = serialize(request.program);
  const auto is_alike = [&](const PlannedWorkload& other) {
    return other.request.sizes == request.sizes && serialize(other.request.program) == program;
  };
  return std::ranges::find_if(plan.workloads, is_alike) - plan.workloads.begin();
}

}  // namespace

std::string target_kind(const Target& target) {
  const std::string name = target.name();
  return name.substr(0, name.find(':'));
}

JobResults gather_results(const Plan& plan, size_t jobs, const JobFolder& folder,
                          Database& database) {
  JobResults gathered{.plan = {.from_file = plan.from_file}};
  std::multimap<size_t, Row> rows;
  for (size_t job = 0; job < jobs; ++job) {
    const MergedJob merged = merge_job(shard_of(plan, job, jobs), folder, job, database);
    gathered.all_merged = gathered.all_merged && merged.is_whole;
    for (const Row& row : merged.rows) rows.emplace(place_in(plan, row.planned.request), row);
  }
  for (auto& [place, row] : rows) {
    gathered.plan.workloads.push_back(std::move(row.planned));
    gathered.results.push_back(std::move(row.result));
  }
  return gathered;
}

}  // namespace strop::cli
