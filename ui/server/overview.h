// The database's status, its runs and its workloads, as docs/api.md describes them.
#pragma once

#include <vector>

#include "ui/json.h"
#include "ui/server/snapshot.h"

namespace strop::dashboard {

Json status_json(const Snapshot& snapshot);

Json run_json(Snapshot& snapshot, const RunRecord& run);

/// A row of the overview.
std::vector<Json::Member> workload_members(const Snapshot& snapshot,
                                           const StoredWorkload& workload);

}  // namespace strop::dashboard
