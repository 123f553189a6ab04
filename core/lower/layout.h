#pragma once

#include <optional>

#include "core/lower/pack.h"

namespace strop {

/// A copy of all that `read`, a load of an input in the stage's value, ever touches, in the order
/// in which the loops get there. Its depth is 0, and its fill depends on no loop. Empty if the
/// subscripts have no bounds. The elements are of `type`, unless vectors read them: those are cheap
/// to widen, and memory is not.
std::optional<PackedRead> lay_out_read(const Schedule& schedule, const Placements& placements,
                                       const StageLoops& loops, const Expr& read, Type type,
                                       const Storage& source, Function& function);

}  // namespace strop
