#include "tools/cli/common/records.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "core/compile/gpus.h"
#include "core/support/error.h"
#include "core/target/program_isa.h"
#include "search/tuner/device.h"
#include "tools/cli/common/output.h"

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
  const auto has_sizes = [&](const SizeRanges& ranges) { return lie_within(record.sizes, ranges); };
  return (common.workloads.empty() || std::ranges::count(common.workloads, record.id) > 0) &&
         (common.kernel_name.empty() || common.kernel_name == workload.kernel()) &&
         (common.size_filters.empty() || std::ranges::any_of(common.size_filters, has_sizes)) &&
         (!common.threads || workload.is_on_gpu() || *common.threads == record.threads) &&
         (workload.is_on_gpu() || std::ranges::includes(record.constants, common.constants)) &&
         (!common.cache || to_string(*common.cache) == record.cache);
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
  return strop::best_intact_trial(database, workload, print_note);
}

std::optional<Winner> load_winner(const Database& database, const WorkloadRecord& workload,
                                  const Program& program) {
  return strop::load_winner(database, workload, program, print_note);
}

void note_stale(const Database& database, const std::vector<TrialRecord>& winners) {
  strop::note_stale(database, winners, print_note);
}

}  // namespace strop::cli
