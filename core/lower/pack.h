#pragma once

#include "core/lower/stage_loops.h"
#include "core/target/target.h"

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

/// The type in which a dot-product instruction takes `read`, so that its copy need not be widened
/// again. It is the read's own if the stage has no use for one.
Type operand_type(const StageLoops& loops, const Expr& read, const Isa& isa);

/// Packs `read`, a load in the stage's value, inside the first `depth` loops, as elements of
/// `type`.
PackedRead pack_read(const StageLoops& loops, const Expr& read, Type type, const Storage& source,
                     size_t depth, Function& function);

}  // namespace strop
