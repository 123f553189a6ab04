// One workload and one trial in full, as docs/api.md describes them.
#pragma once

#include <string>
#include <vector>

#include "ui/json.h"
#include "ui/server/snapshot.h"

namespace strop::dashboard {

/// The row of the overview, and the source.
Json workload_details(const Snapshot& snapshot, const StoredWorkload& workload);

/// At most `points` trials, and each that became the best.
Json history_json(const Snapshot& snapshot, RecordId workload, int64_t points);

Json choices_json(const Snapshot& snapshot, RecordId workload);

/// The most frequent cause first. Each has the message of its first trial.
std::vector<Failures> failure_causes(const Snapshot& snapshot, RecordId workload);

/// The stages of compilation that the workload's target has, as `strop show` names them.
std::vector<std::string> stages_of(const StoredWorkload& workload);

Json trial_details(Snapshot& snapshot, const TrialRecord& trial);

}  // namespace strop::dashboard
