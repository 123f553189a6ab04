#pragma once

#include <optional>

#include "core/ir/expr.h"
#include "core/target/target.h"

namespace strop {

/// A term of a sum, as one of a target's instructions can take it.
struct DotProduct {
  const DotInstruction* instruction = nullptr;

  // The factors before they are widened. The instruction's types hold all of their values.
  Expr left;
  Expr right;
};

/// The best instruction for a sum of `term`, or the best that takes `group` terms at a time. The
/// term must be a 32-bit product of two narrower numbers, each cast to its type.
std::optional<DotProduct> as_dot_product(const Expr& term, const Isa& isa,
                                         std::optional<int64_t> group = std::nullopt);

}  // namespace strop
