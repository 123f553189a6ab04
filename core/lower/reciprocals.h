#pragma once

#include "core/ir/program.h"

namespace strop {

/// Turns a division of the lanes by one float sum into multiplications, as in a softmax.
///
/// That rounds twice. Other divisors are left alone, since `floor(x / step)` should see exact
/// quotients, while a sum's last bits depend on the schedule anyway.
Expr multiply_by_reciprocals(const Expr& value, const Program& program, Var lanes);

}  // namespace strop
