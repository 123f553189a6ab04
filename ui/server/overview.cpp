#include "ui/server/overview.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/support/error.h"
#include "ui/server/analysis.h"
#include "ui/units.h"

namespace strop::dashboard {
namespace {

using Members = std::vector<Json::Member>;

constexpr size_t kSparklineSteps = 32;

void append(Members& members, const Members& more) {
  members.insert(members.end(), more.begin(), more.end());
}

template <typename Record, typename Value>
std::optional<Value> field(const std::optional<Record>& record, Value Record::* member) {
  return record ? std::optional((*record).*member) : std::nullopt;
}

std::optional<double> quotient(std::optional<double> top, std::optional<double> bottom) {
  return top && bottom > 0 ? std::optional(*top / *bottom) : std::nullopt;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Members identity_members(const StoredWorkload& workload) {
  const WorkloadRecord& record = workload.record;
  return {{"kernel", workload.kernel()},
          {"sizes", record.sizes},
          {"sizes_text", workload.sizes_text()},
          {"target", record.target},
          {"threads", record.threads},
          {"cache", record.cache},
          {"constants", std::vector(record.constants.begin(), record.constants.end())},
          {"device", workload.device.name}};
}

const char* state_of(const RunRecord& run, double now) {
  switch (run.state) {
    case RunState::Running: return run.is_live(now) ? "running" : "lost";
    case RunState::Paused: return "paused";
    case RunState::Interrupted: return "interrupted";
    case RunState::Finished: break;
  }
  return "finished";
}

/// The budget that will end first.
std::optional<double> progress_of(const RunRecord& run) {
  const std::optional<double> share = std::max(quotient(run.spent_seconds, run.budget_seconds),
                                               quotient(run.spent_trials, run.budget_trials));
  return share ? std::optional(std::clamp(*share, 0.0, 1.0)) : std::nullopt;
}

Members state_members(const std::optional<RunRecord>& run, double now) {
  return {{"state", run ? Json(state_of(*run, now)) : Json()},
          {"end", run ? text_or_null(run->ending) : Json()},
          {"progress", run ? Json(progress_of(*run)) : Json()}};
}

/// What one call asks of its device.
struct Demand {
  std::optional<Work> work;
  std::optional<Roof> roof;
  std::string damage;

  std::optional<double> least_seconds() const {
    if (!roof) return std::nullopt;
    return std::max(work->operations / roof->operations_per_second,
                    work->bytes / roof->bytes_per_second);
  }
};

Demand demand_of(const Site& site, const StoredWorkload& workload) {
  const std::optional<Program>& program = workload.stored->program;
  if (!program) return {.damage = workload.stored->damage};
  try {
    size_values(*program, workload.record.sizes);  // Names any that are missing.
    const Program sized = specialize(*program, workload.record.sizes);
    return {.work = count_work(sized), .roof = site.roof(workload, sized)};
  } catch (const Error& error) {
    return {.damage = error.what()};
  }
}

/// One that was taken in paired rounds is the steadier. The stored limits were measured at another
/// moment than the trial, so a kernel can seem to pass them.
std::optional<double> share_of_limit(const Demand& demand, const std::optional<TrialRecord>& best) {
  if (!best) return std::nullopt;
  const std::optional<double> share =
      best->share_of_peak ? best->share_of_peak : quotient(demand.least_seconds(), best->seconds);
  return share ? std::optional(std::min(1.0, *share)) : std::nullopt;
}

Json limit_json(const Demand& demand, std::optional<double> share) {
  if (!demand.roof) return {};
  return Json::object({{"operations_per_second", demand.roof->operations_per_second},
                       {"bytes_per_second", demand.roof->bytes_per_second},
                       {"seconds", demand.least_seconds()},
                       {"share", share}});
}

Members rate_members(const std::optional<Work>& work, std::optional<double> seconds) {
  const std::optional<double> operations = field(work, &Work::operations);
  const std::optional<double> bytes = field(work, &Work::bytes);
  return {{"operations", operations},
          {"bytes", bytes},
          {"operations_per_second", quotient(operations, seconds)},
          {"bytes_per_second", quotient(bytes, seconds)},
          {"bound",
           work ? Json(is_compute_bound(*operations, *bytes) ? "compute" : "memory") : Json()}};
}

/// Times from different moments stand in until a run ends, and times the two in paired rounds.
Members default_members(const std::optional<TrialRecord>& first,
                        const std::optional<TrialRecord>& best) {
  std::optional<double> speedup;
  if (best && first && first->ok()) speedup = quotient(first->seconds, best->seconds);
  if (best && best->speedup) speedup = best->speedup;
  return {{"default_trial", field(first, &TrialRecord::id)},
          {"default_seconds", speedup ? Json(*speedup * best->seconds.value_or(0)) : Json()},
          {"speedup", speedup}};
}

Members vendor_members(const Database& database, const std::optional<TrialRecord>& best) {
  const auto baselines = best ? database.baselines(best->id) : std::vector<BaselineRecord>();
  if (baselines.empty()) return {{"vendor", {}}, {"vendor_note", {}}};
  const BaselineRecord& fastest = baselines.front();
  if (!fastest.ratio) return {{"vendor", {}}, {"vendor_note", fastest.message}};
  return {{"vendor", Json::object({{"name", fastest.library},
                                   {"seconds", *fastest.ratio * best->seconds.value_or(0)},
                                   {"speedup", fastest.ratio}})},
          {"vendor_note", {}}};
}

Members trend_members(const SearchSoFar& search) {
  std::vector<Json> steps;
  for (const Improvement& step : thin_out(search.steps, kSparklineSteps)) {
    steps.emplace_back(std::vector<Json>{step.number, step.seconds});
  }
  const Outlook outlook = outlook_of(search);
  return {{"convergence", steps},
          {"outlook", Json::object({{"verdict", outlook.verdict}, {"reason", outlook.reason}})}};
}

}  // namespace

Json status_json(const Snapshot& snapshot) {
  const Totals totals = snapshot.survey().totals();
  const int64_t running = std::ranges::count_if(
      snapshot.survey().open_runs(), [&](const auto& run) { return run.is_live(snapshot.now()); });
  return Json::object({{"version", STROP_VERSION},
                       {"database", snapshot.site().database},
                       {"exists", snapshot.survey().file_exists()},
                       {"now", snapshot.now()},
                       {"workloads", totals.workloads},
                       {"trials", totals.trials},
                       {"running", running},
                       {"revision", fmt::format("{}-{}-{}-{:.3f}", totals.trials, totals.workloads,
                                                running, totals.updated_at)}});
}

Json run_json(Snapshot& snapshot, const RunRecord& run) {
  std::optional<Improvement> best;
  for (const Improvement& step : snapshot.survey().improvements(run.workload)) {
    if (step.run <= run.id) best = step;
  }
  Members members{{"id", run.id}, {"workload", run.workload}};
  append(members, identity_members(snapshot.owner(run.workload)));
  append(members, state_members(run, snapshot.now()));
  append(members, {{"budget_seconds", run.budget_seconds},
                   {"budget_trials", run.budget_trials},
                   {"spent_seconds", run.spent_seconds},
                   {"spent_trials", run.spent_trials},
                   {"best_trial", field(best, &Improvement::trial)},
                   {"best_seconds", field(best, &Improvement::seconds)},
                   {"strategy", run.strategy},
                   {"seed", run.seed},
                   {"version", run.version},
                   {"started_at", run.started_at},
                   {"updated_at", run.updated_at}});
  return Json::object(members);
}

Members workload_members(const Snapshot& snapshot, const StoredWorkload& workload) {
  const RecordId id = workload.record.id;
  const Survey& survey = snapshot.survey();
  const Demand demand = demand_of(snapshot.site(), workload);
  const std::optional<TrialRecord> best = snapshot.database().best_trial(id);
  const std::optional<double> seconds = best ? best->seconds : std::nullopt;

  std::optional<RunRecord> latest;
  double spent_seconds = 0;
  for (const RunRecord& run : snapshot.database().runs(id)) {
    spent_seconds += run.spent_seconds;
    latest = run;
  }

  SearchSoFar search{.steps = survey.improvements(id),
                     .trials = survey.count_trials(id),
                     .share_of_limit = share_of_limit(demand, best),
                     .ending = latest ? latest->ending : ""};
  // Any that come after the best are damaged.
  std::erase_if(search.steps, [&](const auto& step) { return !best || step.trial > best->id; });

  Members members{{"id", id}};
  append(members, identity_members(workload));
  append(members, state_members(latest, snapshot.now()));
  append(members, {{"program", workload.record.program},
                   {"damage", text_or_null(demand.damage)},
                   {"trials", search.trials},
                   {"failures", survey.count_failures(id)},
                   {"spent_seconds", spent_seconds},
                   {"best_trial", field(best, &TrialRecord::id)},
                   {"stale", best && snapshot.site().is_stale(workload.device, *best)},
                   {"last_gain", field(best, &TrialRecord::number)},
                   {"seconds", seconds},
                   {"limit", limit_json(demand, search.share_of_limit)}});
  append(members, default_members(survey.first_trial(id), best));
  append(members, vendor_members(snapshot.database(), best));
  append(members, rate_members(demand.work, seconds));
  append(members, trend_members(search));
  return members;
}

}  // namespace strop::dashboard
