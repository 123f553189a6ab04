#include "tools/cli/tune/plan_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/ir/constant_inputs.h"
#include "core/ir/sizes_text.h"
#include "core/support/text.h"
#include "tools/cli/common/output.h"
#include "tools/cli/input/moment.h"
#include "tools/cli/tune/tune_report.h"
#include "ui/table.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

using Cells = std::vector<std::string>;

constexpr Table::Align kRight = Table::Align::Right;

std::string shape_text(const PlannedWorkload& workload) {
  const TuneRequest& request = workload.request;
  std::vector<std::string> defines;
  for (const auto& [name, value] : workload.defines) defines.push_back(name + "=" + value);
  std::string text = request.program.name;
  if (!defines.empty()) text += "(" + join(defines, ",") + ")";
  if (!request.sizes.empty())
    text += " " + format_sizes(request.sizes, size_names(request.program));
  return text;
}

std::string constants_text(const Program& program) {
  std::string text;
  for (const std::string& name : constant_inputs(program)) text += ", constant " + name;
  return text;
}

std::string place_text(const PlannedWorkload& workload) {
  const TuneRequest& request = workload.request;
  return describe_target(request.target) + (request.cache == CacheState::Cold ? ", cold" : "");
}

/// A row for each workload, which ends with its `cells`. A target that they all share is said once.
std::string workload_table(const Plan& plan, std::vector<Table::Column> columns,
                           std::vector<Cells> cells) {
  const std::string first = place_text(plan.workloads.front());
  const bool shared = std::ranges::all_of(
      plan.workloads, [&](const PlannedWorkload& other) { return place_text(other) == first; });
  columns.insert(columns.begin(),
                 {{shared ? "workload, on " + first : "workload"}, {"weight", kRight}});
  Table table(std::move(columns));
  for (size_t i = 0; i < cells.size(); ++i) {
    const PlannedWorkload& workload = plan.workloads[i];
    const std::string name = shared
                                 ? shape_text(workload) + constants_text(workload.request.program)
                                 : describe_planned(workload);
    cells[i].insert(cells[i].begin(), {name, fmt::format("{:.10g}", workload.weight)});
    table.add_row(std::move(cells[i]));
  }
  return table.to_string();
}

Json workload_json(const PlannedWorkload& workload, const std::vector<Json::Member>& more) {
  const TuneRequest& request = workload.request;
  const std::set<std::string> constants = constant_inputs(request.program);
  std::vector<Json::Member> members{{"kernel", request.program.name},
                                    {"defines", workload.defines},
                                    {"sizes", request.sizes},
                                    {"target", request.target.name()},
                                    {"threads", request.target.threads},
                                    {"cache", to_string(request.cache)},
                                    {"constants", std::vector(constants.begin(), constants.end())},
                                    {"weight", workload.weight}};
  members.insert(members.end(), more.begin(), more.end());
  return Json::object(members);
}

/// Sums of weight times seconds, over the workloads that have a best.
struct Total {
  int64_t workloads = 0;
  double seconds = 0;
  std::optional<double> default_seconds = 0;  ///< Empty unless each of them has one.

  std::optional<double> speedup() const {
    if (!default_seconds || seconds <= 0) return std::nullopt;
    return *default_seconds / seconds;
  }
};

Total weighted_total(const Plan& plan, const std::vector<TuneResult>& results) {
  Total total;
  for (size_t i = 0; i < results.size(); ++i) {
    const TuneProgress& progress = results[i].progress;
    if (!progress.best_seconds) continue;
    const double weight = plan.workloads[i].weight;
    ++total.workloads;
    total.seconds += weight * *progress.best_seconds;
    if (!progress.default_seconds) total.default_seconds.reset();
    if (total.default_seconds) *total.default_seconds += weight * *progress.default_seconds;
  }
  return total;
}

std::string total_text(const Total& total, int64_t planned) {
  if (total.workloads == 0) return "No workload has a time.\n";
  std::string text = "Weighted total";
  if (total.workloads < planned) text += fmt::format(" of {} of {}", total.workloads, planned);
  text += ": " + format_seconds(total.seconds);
  if (const std::optional<double> gain = total.speedup()) {
    text += fmt::format(", {:.2f}x over the default schedules ({})", *gain,
                        format_seconds(*total.default_seconds));
  }
  return text + '\n';
}

std::string ratio_cell(std::optional<double> ratio) {
  return ratio ? fmt::format("{:.2f}x", *ratio) : "-";
}

std::string library_cell(const std::vector<BaselineRecord>& baselines) {
  if (baselines.empty() || !baselines.front().ratio) return "-";
  return ratio_cell(baselines.front().ratio) + " " + baselines.front().library;
}

std::string summary_table(const Plan& plan, const std::vector<TuneResult>& results) {
  std::vector<Cells> cells;
  for (const TuneResult& result : results) {
    const TuneProgress& progress = result.progress;
    cells.push_back({progress.best_seconds ? format_seconds(*progress.best_seconds) : "-",
                     ratio_cell(speedup(progress)), library_cell(result.baselines),
                     std::to_string(progress.trials), format_duration(progress.elapsed_seconds),
                     key_of(result.end)});
  }
  return workload_table(plan,
                        {{"best", kRight},
                         {"speed-up", kRight},
                         {"library"},
                         {"trials", kRight},
                         {"spent", kRight},
                         {"end"}},
                        std::move(cells)) +
         total_text(weighted_total(plan, results), std::ssize(results));
}

Json summary_json(const Plan& plan, const std::vector<TuneResult>& results) {
  std::vector<Json> items;
  for (size_t i = 0; i < results.size(); ++i) {
    items.push_back(workload_json(plan.workloads[i], result_members(results[i])));
  }
  const Total total = weighted_total(plan, results);
  return Json::object({{"workloads", items},
                       {"total", Json::object({{"workloads", total.workloads},
                                               {"seconds", total.seconds},
                                               {"default_seconds", total.default_seconds},
                                               {"speedup", total.speedup()}})}});
}

}  // namespace

std::string describe_campaign(const Campaign& campaign) {
  std::vector<std::string> limits;
  if (campaign.seconds) limits.push_back("for " + format_duration(*campaign.seconds));
  if (campaign.deadline) {
    limits.push_back("until " + format_moment(static_cast<std::time_t>(*campaign.deadline)));
  }
  if (const std::optional<int64_t> trials = campaign.workloads.front().request.budget.trials) {
    limits.push_back("for " + format_count(*trials, "trial") + " each");
  }
  return format_count(std::ssize(campaign.workloads), "workload") + " " + join(limits, " or ");
}

std::string describe_planned(const PlannedWorkload& workload) {
  return shape_text(workload) + " on " + place_text(workload) +
         constants_text(workload.request.program);
}

void print_dry_run(const Plan& plan, bool json) {
  const Campaign campaign = campaign_of(plan);
  const std::vector<double> shares = starting_shares(campaign);
  std::vector<Json> items;
  std::vector<Cells> cells;
  for (size_t i = 0; i < shares.size(); ++i) {
    items.push_back(workload_json(plan.workloads[i], {{"share", shares[i]}}));
    cells.push_back({fmt::format("{:.1f}%", 100 * shares[i])});
  }
  if (json) {
    print_json(Json::object(
        {{"workloads", items}, {"budget_seconds", campaign.seconds}, {"until", plan.until}}));
  } else {
    fmt::print("{}Would tune {}\n", workload_table(plan, {{"share", kRight}}, std::move(cells)),
               describe_campaign(campaign));
  }
}

void print_summary(const Plan& plan, const std::vector<TuneResult>& results, bool json) {
  if (json) {
    print_json(summary_json(plan, results));
  } else if (plan.from_file || results.size() > 1) {
    fmt::print("{}", summary_table(plan, results));
  } else {
    fmt::print("{}\n{}", describe_planned(plan.workloads.front()),
               summary_text(plan.workloads.front().request, results.front()));
  }
}

}  // namespace strop::cli
