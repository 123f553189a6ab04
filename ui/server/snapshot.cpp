#include "ui/server/snapshot.h"

#include <utility>

#include "db/time_stamp.h"
#include "ui/server/query.h"

namespace strop::dashboard {
namespace {

HttpError missing(std::string_view noun, RecordId id) {
  return {HttpStatus::NotFound, fmt::format("the database has no {} {}", noun, id)};
}

}  // namespace

Snapshot::Snapshot(const Site& site) : site_(site), survey_(site.database), now_(time_stamp()) {
  for (DeviceRecord& device : database().devices()) devices_[device.id] = std::move(device);
}

const StoredWorkload& Snapshot::workload(RecordId id) {
  if (!survey_.find_workload(id)) throw missing("workload", id);
  return owner(id);
}

TrialRecord Snapshot::trial(RecordId id) const {
  std::optional<TrialRecord> trial = survey_.find_trial(id);
  if (!trial) throw missing("trial", id);
  return *std::move(trial);
}

const StoredWorkload& Snapshot::owner(RecordId id) {
  if (const auto known = workloads_.find(id); known != workloads_.end()) return known->second;
  const WorkloadRecord record = survey_.find_workload(id).value_or(WorkloadRecord{.id = id});
  return workloads_[id] = {record, program(record.program), devices_[record.device]};
}

std::shared_ptr<const StoredProgram> Snapshot::program(RecordId id) {
  std::shared_ptr<const StoredProgram>& stored = programs_[id];
  if (!stored) {
    const std::optional<ProgramRecord> record = survey_.find_program(id);
    stored = std::make_shared<const StoredProgram>(
        record ? read_program(*record)
               : StoredProgram{.record = {.name = "?"}, .damage = "its program is gone"});
  }
  return stored;
}

}  // namespace strop::dashboard
