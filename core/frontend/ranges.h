#pragma once

#include "core/frontend/resolve.h"
#include "core/frontend/scope.h"

namespace strop::notation {

/// Gives every index the largest range, from 0 up, that keeps its subscripts in bounds. In each
/// round, the subscripts with one index still unknown set that index's range.
/// After: every index has a range. Throws SourceError if a round makes no progress.
void infer_ranges(ResolvedStatement& statement, const Scope& scope);

/// How many values the range has. It is never negative.
Index extent_of(const IndexRange& range, const Facts& facts);

}  // namespace strop::notation
