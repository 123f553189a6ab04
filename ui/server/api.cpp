#include "ui/server/api.h"

#include <algorithm>
#include <utility>

#include "core/support/text.h"
#include "ui/server/command.h"
#include "ui/server/details.h"
#include "ui/server/overview.h"

namespace strop::dashboard {
namespace {

constexpr int64_t kUsualPoints = 1000;
constexpr int64_t kMostPoints = 5000;
constexpr std::chrono::seconds kCompileLimit(60);

struct Call {
  Snapshot& snapshot;
  Query query;
  RecordId id = 0;  ///< From the path.

  const StoredWorkload& workload() const { return snapshot.workload(id); }

  /// The parameter `workload`, which must name one.
  std::optional<RecordId> workload_filter() const {
    const std::optional<RecordId> given = query.id("workload");
    return given ? std::optional(snapshot.workload(*given).record.id) : std::nullopt;
  }
};

template <typename Record, typename ToJson>
std::string list_text(const Page<Record>& page, PageRange window, ToJson to_json) {
  std::vector<Json> items;
  for (const Record& record : page.items) items.push_back(to_json(record));
  return list_json(items, page.total, window).to_string();
}

std::string get_status(const Call& call) { return status_json(call.snapshot).to_string(); }

std::string get_runs(const Call& call) {
  const PageRange window = call.query.window();
  return list_text(call.snapshot.survey().runs(call.workload_filter(), window), window,
                   [&](const RunRecord& run) { return run_json(call.snapshot, run); });
}

std::string get_workloads(const Call& call) {
  const PageRange window = call.query.window();
  return list_text(call.snapshot.survey().workloads(window), window, [&](const auto& record) {
    return Json::object(workload_members(call.snapshot, call.snapshot.owner(record.id)));
  });
}

std::string get_workload(const Call& call) {
  return workload_details(call.snapshot, call.workload()).to_string();
}

std::string get_history(const Call& call) {
  const int64_t points = call.query.integer("points", kUsualPoints, 1, kMostPoints);
  return history_json(call.snapshot, call.workload().record.id, points).to_string();
}

std::string get_choices(const Call& call) {
  return choices_json(call.snapshot, call.workload().record.id).to_string();
}

std::string get_failures(const Call& call) {
  const PageRange window = call.query.window();
  const std::vector<Failures> causes = failure_causes(call.snapshot, call.workload().record.id);
  Page<Failures> page{.total = std::ssize(causes)};
  for (int64_t i = window.offset; i < page.total && i - window.offset < window.limit; ++i) {
    page.items.push_back(causes[static_cast<size_t>(i)]);
  }
  return list_text(page, window, [](const Failures& cause) {
    return Json::object({{"status", cause.status},
                         {"message", cause.message},
                         {"trials", cause.trials},
                         {"example", cause.first}});
  });
}

std::string get_trials(const Call& call) {
  const Query& query = call.query;
  const PageRange window = query.window();
  TrialFilter filter{.run = query.id("run"),
                     .by_time = query.choice("sort", {"id", "seconds"}) == "seconds",
                     .descending = query.choice("order", {"asc", "desc"}) == "desc"};
  if (query.text("status")) {
    std::vector<std::string> statuses = call.snapshot.site().statuses;
    statuses.emplace_back("failed");
    const std::string status = query.choice("status", statuses);
    filter.failed = status == "failed";
    if (!filter.failed) filter.status = status;
  }
  filter.workload = call.workload_filter();
  return list_text(call.snapshot.survey().trials(filter, window), window, [&](const auto& trial) {
    return trial_json(call.snapshot.owner(trial.workload), trial);
  });
}

std::string get_trial(const Call& call) {
  return trial_details(call.snapshot, call.snapshot.trial(call.id)).to_string();
}

/// The document that a command of `strop` prints for the trial.
std::string ask_about(const TrialRecord& trial, const Site& site, std::vector<std::string> words) {
  words.insert(words.begin(), site.program);
  words.insert(words.end(),
               {"--trial", std::to_string(trial.id), "--json", "--db=" + site.database});
  return run_command(words, kCompileLimit, site.stop).out;
}

std::string get_code(const Call& call) {
  const TrialRecord trial = call.snapshot.trial(call.id);
  const std::string stage =
      call.query.choice("emit", stages_of(call.snapshot.owner(trial.workload)));
  return ask_about(trial, call.snapshot.site(), {"show", "--emit", stage});
}

std::string get_explanation(const Call& call) {
  return ask_about(call.snapshot.trial(call.id), call.snapshot.site(), {"explain"});
}

struct Route {
  std::string_view path;
  std::vector<std::string> parameters;
  std::string (*get)(const Call&);
};

const std::vector<Route>& routes() {
  static const std::vector<Route> kRoutes{
      {"/api/status", {}, get_status},
      {"/api/runs", {"workload", "offset", "limit"}, get_runs},
      {"/api/workloads", {"offset", "limit"}, get_workloads},
      {"/api/workloads/ID", {}, get_workload},
      {"/api/workloads/ID/history", {"points"}, get_history},
      {"/api/workloads/ID/choices", {}, get_choices},
      {"/api/workloads/ID/failures", {"offset", "limit"}, get_failures},
      {"/api/trials",
       {"workload", "run", "status", "sort", "order", "offset", "limit"},
       get_trials},
      {"/api/trials/ID", {}, get_trial},
      {"/api/trials/ID/code", {"emit"}, get_code},
      {"/api/trials/ID/explanation", {}, get_explanation},
  };
  return kRoutes;
}

}  // namespace

std::string answer(Snapshot& snapshot, const std::string& path, const Parameters& parameters) {
  constexpr size_t kIdSegment = 3;
  std::vector<std::string> segments = split(path, '/');
  std::optional<std::string> id;
  if (segments.size() > kIdSegment) id = std::exchange(segments[kIdSegment], "ID");

  const auto route = std::ranges::find(routes(), join(segments, "/"), &Route::path);
  if (route == routes().end()) {
    throw HttpError(HttpStatus::NotFound, fmt::format("there is no route `{}`", path));
  }
  return route->get(
      {snapshot, Query(parameters, route->parameters), id ? parse_integer("id", *id) : 0});
}

void warm_up(const Site& site) {
  try {
    Snapshot snapshot(site);
    answer(snapshot, "/api/workloads", {{"limit", std::to_string(kLongestPage)}});

    // The more trials a workload has, the further apart lie those that its charts draw.
    const Survey& survey = snapshot.survey();
    const std::vector<WorkloadRecord> workloads = survey.workloads({.limit = kLongestPage}).items;
    const auto largest = std::ranges::max_element(
        workloads, {}, [&](const WorkloadRecord& each) { return survey.count_trials(each.id); });
    if (largest != workloads.end()) history_json(snapshot, largest->id, kUsualPoints);
  } catch (const std::exception&) {
    return;
  }
}

Json list_json(const std::vector<Json>& items, int64_t total, PageRange window) {
  return Json::object(
      {{"items", items}, {"total", total}, {"offset", window.offset}, {"limit", window.limit}});
}

}  // namespace strop::dashboard
