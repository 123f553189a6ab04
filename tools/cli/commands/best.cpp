#include "core/support/error.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/common/baseline_report.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/records.h"
#include "ui/table.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

std::string rate_text(const StoredWorkload& workload, double seconds) {
  if (!workload.stored->program) return "-";
  try {
    return describe_rate(*workload.stored->program, workload.record.sizes, seconds);
  } catch (const InputError&) {
    return "-";  // Damaged sizes cost one cell, and not the whole table.
  }
}

}  // namespace

int best_command(const CommonOptions& common) {
  constexpr auto kRight = Table::Align::Right;
  const Database database = open_database(common);
  Table table({{"KERNEL"},
               {"SIZES"},
               {"TARGET"},
               {"THREADS", kRight},
               {"TIME", kRight},
               {"RATE", kRight},
               {"TRIAL", kRight},
               {"TRIED", kRight},
               {"VS LIBRARY"}});
  std::vector<Json> items;
  std::vector<TrialRecord> winners;
  for (const StoredWorkload& workload : select_workloads(database, common)) {
    const std::optional<TrialRecord> best = best_intact_trial(database, workload.record.id);
    if (!best) continue;
    winners.push_back(*best);
    const double seconds = best->seconds.value_or(0);
    const std::vector<BaselineRecord> baselines = database.baselines(best->id);
    std::vector<Json::Member> members = trial_members(workload, *best);
    add_baseline(members, baselines);
    items.push_back(Json::object(members));
    table.add_row(
        {workload.kernel(), workload.sizes_text(), workload.target_text(), workload.threads_text(),
         format_seconds(seconds), rate_text(workload, seconds), std::to_string(best->id),
         std::to_string(database.count_trials(workload.record.id)), baseline_cell(baselines)});
  }

  if (common.json) {
    print_json(items);
  } else if (items.empty()) {
    print_note(fmt::format("{} has no tuned workload that matches", common.database));
  } else {
    fmt::print("{}", table.to_string());
  }
  note_stale(database, winners);
  return kExitDone;
}

}  // namespace strop::cli
