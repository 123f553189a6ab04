// From a database's winners to a function of a library, for all that exports one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/export/library.h"
#include "search/tuner/winners.h"

namespace strop {

struct RecordedWinner {
  WorkloadRecord workload;
  std::string device;
  Winner winner;
};

TunedVariant variant_of(const RecordedWinner& recorded);

/// The function that runs these winners, and serves all other sizes too. They are the program's,
/// and for the target's GPU or else for any processors, of which it serves those up to `ceiling`.
///
/// It has one for each instruction set, shape and thread count: that with the most constant inputs,
/// then this machine's, and then the newest workload's.
LibraryKernel recorded_kernel(const Program& program, const std::vector<RecordedWinner>& winners,
                              const Target& target, const std::optional<Isa>& ceiling);

}  // namespace strop
