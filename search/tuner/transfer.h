// What the database's other workloads can tell the search of one.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/target/target.h"
#include "db/database.h"
#include "search/model/ranker.h"
#include "search/strategy/point.h"

namespace strop {

struct Transfer {
  std::vector<RecordId> winners;        ///< The best trials of the same kernel, nearest first.
  std::vector<Answers> leads;           ///< Their choices, as wishes under this program's names.
  std::vector<SampleGroup> experience;  ///< A sample of the trials of a few workloads.
};

/// Draws on the nearest tuned workloads of the same device, and passes over damaged ones. Leads
/// come from programs of the same structure. `program` is the workload's, with symbolic sizes.
Transfer transfer_to(const Database& database, RecordId workload, const Program& program,
                     const Target& target);

/// A few dozen of the trials, evenly spread, as their stored schedules show them. Each comes with
/// its cost. Those that no longer lower are left out.
SampleGroup sample_trials(const std::vector<std::pair<std::string, double>>& schedules,
                          const Program& program, const Target& target);

}  // namespace strop
