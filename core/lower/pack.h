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

/// Packs `read`, a load in the stage's value, inside the first `depth` loops.
PackedRead pack_read(const StageLoops& loops, const Expr& read, const Storage& source, size_t depth,
                     Function& function);

}  // namespace strop
