#include "core/support/error.h"
#include "core/support/text.h"
#include "search/explain/explanation.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/records.h"
#include "ui/table.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

Json explanation_json(const Explanation& explanation) {
  std::vector<Json> costs;
  for (const Explanation::Cost& cost : explanation.costs) {
    costs.push_back(Json::object({{"resource", cost.resource}, {"share", cost.share}}));
  }
  std::vector<Json> tiles;
  for (const Explanation::Tile& tile : explanation.tiles) {
    tiles.push_back(Json::object({{"loop", tile.loop},
                                  {"trips", tile.trips},
                                  {"bytes", tile.bytes},
                                  {"level", tile.level},
                                  {"level_bytes", tile.level_bytes}}));
  }
  std::vector<Json> launches;
  for (const LaunchShape& launch : explanation.launches) {
    launches.push_back(Json::object({{"name", launch.name},
                                     {"blocks", launch.blocks},
                                     {"threads", launch.threads},
                                     {"shared_bytes", launch.shared_bytes}}));
  }
  const std::optional<Explanation::Spills>& spills = explanation.spills;
  return Json::object(
      {{"trial", explanation.trial.id},
       {"seconds", explanation.trial.seconds},
       {"predicted", explanation.trial.predicted},
       {"roofline_seconds", explanation.roofline_seconds},
       {"roofline_share", explanation.roofline_share},
       {"bound", costs.empty() ? Json() : Json(explanation.costs.front().resource)},
       {"costs", costs},
       {"tiles", tiles},
       {"launches", launches},
       {"spills", spills ? Json::object({{"bytes", spills->bytes},
                                         {"inner_instructions", spills->inner_instructions}})
                         : Json()},
       {"speedup", explanation.trial.speedup},
       {"added_steps", explanation.added_steps},
       {"removed_steps", explanation.removed_steps}});
}

std::string time_text(const TrialRecord& trial) {
  if (!trial.seconds) return fmt::format("none; {}: {}", trial.status, trial.message);
  std::string text = format_seconds(*trial.seconds);
  if (trial.predicted) text += fmt::format(" (predicted: {})", format_seconds(*trial.predicted));
  return text;
}

std::string roofline_text(const Explanation& explanation) {
  if (!explanation.roofline_seconds) return "not measured for this device";
  const std::string limit = format_seconds(*explanation.roofline_seconds);
  if (!explanation.roofline_share) return fmt::format("the machine's limits allow {}", limit);
  return fmt::format("{:.0f}% reached; the machine's limits allow {}",
                     100 * *explanation.roofline_share, limit);
}

std::string bound_text(const std::vector<Explanation::Cost>& costs) {
  if (costs.empty()) return "the call itself";
  std::vector<std::string> parts;
  parts.reserve(costs.size());
  for (const Explanation::Cost& cost : costs) {
    parts.push_back(fmt::format("{} {:.0f}%", cost.resource, 100 * cost.share));
  }
  return fmt::format("{}\n  model     {}", costs.front().resource, join(parts));
}

std::string spills_text(const std::optional<Explanation::Spills>& spills) {
  if (!spills) return "unknown, as no compiler here reports them";
  if (spills->bytes == 0) return "none";
  std::string text = format_bytes(spills->bytes);
  if (spills->inner_instructions) {
    text += fmt::format("; {} in innermost loops",
                        format_count(*spills->inner_instructions, "instruction"));
  }
  return text;
}

void print_tiles(const std::vector<Explanation::Tile>& tiles) {
  constexpr auto kRight = Table::Align::Right;
  Table table({{"LOOP"}, {"TRIPS", kRight}, {"EACH TOUCHES", kRight}, {"FITS"}});
  for (const Explanation::Tile& tile : tiles) {
    const std::string fit = tile.level_bytes == 0 ? "no cache"
                                                  : fmt::format("{}, {}% of {}", tile.level,
                                                                100 * tile.bytes / tile.level_bytes,
                                                                format_bytes(tile.level_bytes));
    table.add_row({tile.loop, std::to_string(tile.trips), format_bytes(tile.bytes), fit});
  }
  if (!tiles.empty()) fmt::print("\n{}", table.to_string());
}

void print_changes(const Explanation& explanation) {
  if (explanation.added_steps.empty() && explanation.removed_steps.empty()) {
    fmt::print("\nIt is the default schedule.\n");
    return;
  }
  fmt::print("\nAgainst the default schedule{}:\n",
             explanation.trial.speedup
                 ? fmt::format(", at {:.2f}x its speed", *explanation.trial.speedup)
                 : "");
  for (const std::string& step : explanation.removed_steps) fmt::print("  - {}\n", step);
  for (const std::string& step : explanation.added_steps) fmt::print("  + {}\n", step);
}

void print_explanation(const StoredWorkload& workload, const Explanation& explanation) {
  fmt::print("trial {} of {} {} on {}{}\n", explanation.trial.id, workload.kernel(),
             workload.sizes_text(), workload.target_text(),
             workload.is_on_gpu() ? "" : ", " + format_count(workload.record.threads, "thread"));
  fmt::print("  time      {}\n", time_text(explanation.trial));
  fmt::print("  roofline  {}\n", roofline_text(explanation));
  fmt::print("  bound by  {}\n", bound_text(explanation.costs));
  fmt::print("  spills    {}\n", spills_text(explanation.spills));
  for (const LaunchShape& launch : explanation.launches) {
    fmt::print("  launch    {}: {} of {}, {} shared\n", launch.name,
               format_count(launch.blocks, "block"), format_count(launch.threads, "thread"),
               format_bytes(launch.shared_bytes));
  }
  print_tiles(explanation.tiles);
  print_changes(explanation);
}

void explain_one(const Database& database, const CommonOptions& common) {
  const RecordId owner = database.trial(*common.trial).workload;
  for (const StoredWorkload& workload : select_workloads(database, common)) {
    if (workload.record.id != owner) continue;
    const Explanation explanation = explain_trial(database, *common.trial);
    if (common.json) {
      print_json(explanation_json(explanation));
    } else {
      print_explanation(workload, explanation);
    }
    return;
  }
  throw InputError("trial {} belongs to no workload that the other flags select", *common.trial);
}

/// One workload that cannot be explained does not hide the others.
void explain_best(const Database& database, const CommonOptions& common) {
  std::vector<Json> items;
  for (const StoredWorkload& workload : select_workloads(database, common)) {
    const std::optional<TrialRecord> best = best_intact_trial(database, workload.record.id);
    if (!best) continue;
    try {
      const Explanation explanation = explain_trial(database, best->id);
      if (!common.json && !items.empty()) fmt::print("\n");
      if (!common.json) print_explanation(workload, explanation);
      items.push_back(explanation_json(explanation));
    } catch (const InputError& error) {
      print_note(error.what());
    }
  }
  if (common.json) {
    print_json(items);
  } else if (items.empty()) {
    print_note(fmt::format("{} has no tuned workload that matches", common.database));
  }
}

}  // namespace

int explain_command(const CommonOptions& common) {
  const Database database = open_database(common);
  if (common.trial) {
    explain_one(database, common);
  } else {
    explain_best(database, common);
  }
  return kExitDone;
}

}  // namespace strop::cli
