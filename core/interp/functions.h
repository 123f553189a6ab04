#pragma once

#include <span>

#include "core/interp/estimate.h"
#include "core/ir/builtin.h"

namespace strop::interp {

/// A built-in of a float type. The bound covers the arguments' errors and the function's own.
Estimate apply(const Builtin& builtin, Type type, std::span<const Estimate> arguments);

/// `a % b` on floats: the remainder that has the sign of `b`.
Estimate floored_remainder(Type type, const Estimate& a, const Estimate& b);

}  // namespace strop::interp
