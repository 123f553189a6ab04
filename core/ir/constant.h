#pragma once

#include <optional>

#include "core/ir/expr.h"
#include "core/ir/number.h"

namespace strop {

/// A constant of the number's type, which has at most 64 bits.
Expr constant_of(const Number& number);

/// The value of an expression that reads no tensor and no variable, as a kernel computes it. Only
/// a built-in may differ, by the error that kernels are allowed in it.
std::optional<Number> constant_value(const Expr& expr);

/// Add, Sub, Mul, Div, Mod, Min or Max, on operands that `binary` would take.
Number fold_arithmetic(Op op, const Number& left, const Number& right);

/// Equal, NotEqual, Less or LessEqual, on operands of one type.
bool fold_comparison(Op op, const Number& left, const Number& right);

}  // namespace strop
