#pragma once

#include "core/lower/stage_loops.h"

namespace strop {

/// A copy of what one read touches inside a level, indexed by the loops that move the read.
/// With a register tile's loops innermost, that is a BLAS panel.
struct PackedRead {
  Expr original;  ///< The load that it stands in for.
  Expr replacement;
  size_t depth = 0;
  Stmt fill;
};

/// The element of `source`, or zero if it has none. A read may sit behind a condition that its copy
/// does not see. Where it does not, the simplifier proves this guard away.
Expr element_or_zero(Type type, const Storage& source, const std::vector<Index>& subscripts);

/// Packs `read`, a load in the stage's value, inside the first `depth` loops.
PackedRead pack_read(const StageLoops& loops, const Expr& read, const Storage& source, size_t depth,
                     Function& function);

}  // namespace strop
