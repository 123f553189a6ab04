#pragma once

#include <set>

#include "core/builder/trace.h"

namespace strop::builder {

/// The slots that must be worked out at their Let and kept, and not where they are used: those that
/// read a tensor which may be written in between, and reductions that a loop would repeat.
/// Throws EarlierError for one that cannot be kept, as it depends on a reduce axis, and for too
/// many.
std::set<SlotId> find_snapshots(const Trace& trace, const Body& body);

}  // namespace strop::builder
