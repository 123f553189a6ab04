#pragma once

#include "core/interp/estimate.h"
#include "core/ir/expr.h"

// The operations of `Op` on estimates. `type` is that of the operands.
namespace strop::interp {

Estimate negate(Type type, const Estimate& value);

/// Add, Sub, Mul, Div, Mod, Min or Max. Where the operands differ in their fractions, `type` is
/// that of the result.
Estimate arithmetic(Op op, Type type, const Estimate& a, const Estimate& b);

/// Equal, NotEqual, Less or LessEqual. The result is inexact if the errors could turn it.
Estimate compare(Op op, Type type, const Estimate& a, const Estimate& b);

Estimate convert(Type from, Type to, const Estimate& value);

/// `likely`, with a bound that also admits whatever `other` does.
Estimate either(Type type, const Estimate& likely, const Estimate& other);

inline Estimate boolean(bool value, bool certain) {
  return {.real = value ? 1.0 : 0.0, .integer = value ? 1 : 0, .error = certain ? 0.0 : 1.0};
}

}  // namespace strop::interp
