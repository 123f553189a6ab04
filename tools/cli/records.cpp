#include "tools/cli/records.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "core/compile/gpus.h"
#include "core/schedule/text.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "core/target/program_isa.h"
#include "search/tuner/compiler_version.h"
#include "search/tuner/device.h"
#include "tools/cli/output.h"

namespace strop::cli {
namespace {

std::map<RecordId, std::shared_ptr<const StoredProgram>> read_programs(const Database& database) {
  std::map<RecordId, std::shared_ptr<const StoredProgram>> programs;
  for (const ProgramRecord& record : database.programs()) {
    StoredProgram stored = read_program(record);
    stored.recency = programs.size();
    programs.emplace(record.id, std::make_shared<const StoredProgram>(std::move(stored)));
  }
  return programs;
}

using DeviceTest = std::function<bool(const StoredWorkload&)>;

DeviceTest device_test(const std::optional<std::string>& name) {
  if (!name) return [](const StoredWorkload&) { return true; };
  const Target target = parse_target(*name, 1);  // A misspelling is an error.
  const std::optional<Gpu>& named = target.gpu;
  if (named && name->ends_with(fmt::format(":{}", named->ordinal))) {
    return [gpu = host_device(resolve_target(*name, 1))](const StoredWorkload& workload) {
      return workload.record.target == gpu.target && workload.device.name == gpu.name;
    };
  }
  return [target, prefix = *name + ":"](const StoredWorkload& workload) {
    const std::optional<Program>& program = workload.stored->program;
    return (workload.record.target + ":").starts_with(prefix) ||
           (program && !target.gpu &&
            workload.record.target == Target{isa_for(*program, target.isa)}.name());
  };
}

bool is_selected(const StoredWorkload& workload, const CommonOptions& common) {
  const WorkloadRecord& record = workload.record;
  const auto has_sizes = [&](const Sizes& sizes) {
    return std::ranges::includes(record.sizes, sizes);
  };
  return (common.workloads.empty() || std::ranges::count(common.workloads, record.id) > 0) &&
         (common.kernel_name.empty() || common.kernel_name == workload.kernel()) &&
         (common.sizes.empty() || std::ranges::any_of(common.sizes, has_sizes)) &&
         (!common.threads || workload.is_on_gpu() || *common.threads == record.threads) &&
         (workload.is_on_gpu() || std::ranges::includes(record.constants, common.constants)) &&
         (!common.cache || to_string(*common.cache) == record.cache);
}

void note_damage(const TrialRecord& trial, std::string_view cause) {
  print_note(fmt::format("trial {} is damaged, and is left out: {}", trial.id, cause));
}

StaleTest stale_test(const Database& database, RecordId workload) {
  const std::vector<DeviceRecord> devices = database.devices();
  const auto device =
      std::ranges::find(devices, database.workload(workload).device, &DeviceRecord::id);
  return StaleTest(device == devices.end() ? DeviceRecord() : *device);
}

/// Oldest first. If none of this compiler's is intact, the stale ones that have not failed under
/// it.
std::vector<TrialRecord> eligible_incumbents(const Database& database, RecordId workload) {
  const StaleTest is_stale = stale_test(database, workload);
  std::vector<TrialRecord> trials = database.incumbents(workload);
  if (std::ranges::any_of(trials, [&](const auto& each) { return each.ok() && !is_stale(each); })) {
    std::erase_if(trials, is_stale);
    return trials;
  }
  database.for_each_outline(workload, is_stale.version(), 0, [&](const TrialOutline& again) {
    std::erase_if(trials, [&](const TrialRecord& trial) {
      return !again.seconds && digest(trial.schedule) == again.schedule_digest;
    });
  });
  return trials;
}

}  // namespace

InputError no_database(const CommonOptions& common) {
  return {"there is no database at {}: `strop tune` makes one, and --db names another",
          common.database};
}

Database open_database(const CommonOptions& common) {
  std::optional<Database> database = Database::open_existing(common.database);
  if (!database) throw no_database(common);
  return *std::move(database);
}

std::vector<StoredWorkload> select_workloads(const Database& database,
                                             const CommonOptions& common) {
  const DeviceTest is_on_target = device_test(common.target);

  // Workloads come first: a tuner may be adding some, and it adds their programs before them.
  const std::vector<WorkloadRecord> records = database.workloads();
  const auto programs = read_programs(database);
  std::map<RecordId, DeviceRecord> devices;
  for (const DeviceRecord& device : database.devices()) devices[device.id] = device;

  std::vector<StoredWorkload> selected;
  for (const WorkloadRecord& record : records) {
    const auto program = programs.find(record.program);
    if (program == programs.end()) {
      print_note(
          fmt::format("workload {} is damaged, and is left out: its program is gone", record.id));
      continue;
    }
    StoredWorkload workload{record, program->second, devices[record.device]};
    if (is_on_target(workload) && is_selected(workload, common)) {
      selected.push_back(std::move(workload));
    }
  }
  return selected;
}

std::optional<TrialRecord> best_intact_trial(const Database& database, RecordId workload) {
  for (auto trials = eligible_incumbents(database, workload); !trials.empty(); trials.pop_back()) {
    if (trials.back().ok()) return trials.back();
    note_damage(trials.back(), trials.back().message);
  }
  return std::nullopt;
}

std::optional<Winner> load_winner(const Database& database, const WorkloadRecord& workload,
                                  const Program& program) {
  for (auto trials = eligible_incumbents(database, workload.id); !trials.empty();
       trials.pop_back()) {
    const TrialRecord& trial = trials.back();
    try {
      if (!trial.ok()) throw InputError(trial.message);
      const Source source{.name = "its schedule", .text = trial.schedule};
      return Winner{trial, parse_schedule(source, specialize(program, workload.sizes))};
    } catch (const InputError& error) {
      note_damage(trial, error.what());
    }
  }
  return std::nullopt;
}

void note_stale(const Database& database, const std::vector<TrialRecord>& winners) {
  std::map<std::string, std::vector<std::string>> by_compiler;
  for (const TrialRecord& winner : winners) {
    if (!stale_test(database, winner.workload)(winner)) continue;
    by_compiler[winner.compiler].push_back(std::to_string(winner.id));
  }
  for (const auto& [compiler, ids] : by_compiler) {
    const bool one = ids.size() == 1;
    print_note(fmt::format(
        "{} {} {} stale, from another compiler ({}): `strop tune` checks and times {} again",
        one ? "trial" : "trials", join(ids), one ? "is" : "are", compiler, one ? "it" : "them"));
  }
}

}  // namespace strop::cli
