#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "db/database.h"

namespace strop {

/// What a merge changed.
struct MergeReport {
  std::map<RecordId, RecordId> workload_ids;  ///< From the source's to the destination's.
  int64_t workloads = 0;
  int64_t trials = 0;
  int64_t new_bests = 0;    ///< Workloads whose best is now the source's.
  int64_t challengers = 0;  ///< Workloads with two winners that have yet to meet.
  /// Left out, together with the records that belong to them.
  std::vector<Damage> damaged;
};

/// Adds what `source` knows and `destination` does not, in one transaction: records, and later
/// changes to them. `only` narrows it to some of the source's workloads.
///
/// Where both have a winner, that of a file which knew of the other's is the best. If neither did,
/// the shorter time stands for now, and the other becomes one of `Database::challengers`.
MergeReport merge(Database& destination, const Database& source,
                  const std::optional<std::vector<RecordId>>& only = std::nullopt);

}  // namespace strop
