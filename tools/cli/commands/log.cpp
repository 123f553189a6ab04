#include <fmt/core.h>

#include <functional>
#include <map>
#include <utility>

#include "tools/cli/commands/commands.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/records.h"
#include "ui/table.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

using Visitor = std::function<void(const StoredWorkload&, const TrialRecord&)>;

void visit_trials(const CommonOptions& common, const LogOptions& options, const Visitor& visitor) {
  const Database database = open_database(common);
  std::vector<RecordId> ids;
  std::map<RecordId, StoredWorkload> workloads;
  for (StoredWorkload& workload : select_workloads(database, common)) {
    ids.push_back(workload.record.id);
    workloads.emplace(ids.back(), std::move(workload));
  }
  database.for_each_trial(ids, options.limit, [&](const TrialRecord& trial) {
    visitor(workloads.at(trial.workload), trial);
  });
}

/// Prints an item at a time, as a night's trials make a document of hundreds of megabytes.
void print_array(const CommonOptions& common, const LogOptions& options) {
  bool empty = true;
  visit_trials(common, options, [&](const StoredWorkload& workload, const TrialRecord& trial) {
    fmt::print("{}{}", std::exchange(empty, false) ? "[" : ",\n ",
               trial_json(workload, trial).to_string());
  });
  fmt::print("{}]\n", empty ? "[" : "");
}

std::string remark(const TrialRecord& trial) {
  if (trial.ok() && trial.incumbent) return "new best";
  return trial.message.substr(0, trial.message.find('\n'));
}

void print_table(const CommonOptions& common, const LogOptions& options) {
  constexpr auto kRight = Table::Align::Right;
  Table table({{"TRIAL", kRight},
               {"KERNEL"},
               {"SIZES"},
               {"TARGET"},
               {"THREADS", kRight},
               {"STATUS"},
               {"TIME", kRight},
               {"RATIO", kRight},
               {"NOTE"}});
  bool empty = true;
  visit_trials(common, options, [&](const StoredWorkload& workload, const TrialRecord& trial) {
    empty = false;
    table.add_row({std::to_string(trial.id), workload.kernel(), workload.sizes_text(),
                   workload.target_text(), workload.threads_text(), trial.status,
                   trial.seconds ? format_seconds(*trial.seconds) : "-",
                   trial.ratio ? fmt::format("{:.2f}", *trial.ratio) : "-", remark(trial)});
  });
  if (empty) {
    print_note(fmt::format("{} has no trial that matches", common.database));
  } else {
    fmt::print("{}", table.to_string());
  }
}

}  // namespace

int log_command(const CommonOptions& common, const LogOptions& options) {
  if (common.json) {
    print_array(common, options);
  } else {
    print_table(common, options);
  }
  return kExitDone;
}

}  // namespace strop::cli
