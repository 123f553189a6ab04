#pragma once

#include "core/frontend/typing.h"

/// Exact arithmetic, whose results grow. It applies when an operand has a fraction or an odd width.
/// Operands are fixed point or bool, and a result of over 128 bits is a TypeError.
namespace strop::typing::fixed_point {

/// Whether the value calls for exact arithmetic.
bool applies_to(const Value& value);
bool applies_to(const Value& left, const Value& right);

/// Whether every value of `narrow` is one of `wide`.
bool includes(Type wide, Type narrow);

/// The narrowest type that includes both.
Type common_type(Type a, Type b);

/// Likewise, where an integer constant counts only as wide as it needs to be.
Type common_type(const Value& a, const Value& b);

Value negate(const Value& value);

/// Add, Sub, Mul, Div, Mod, Min or Max. A quotient has the finer fraction, and is rounded down.
Value arithmetic(Op op, const Value& left, const Value& right);

/// The division of raw integers that makes a quotient, before it is cut to the bits that it needs.
Expr division(const Value& dividend, const Value& divisor);

}  // namespace strop::typing::fixed_point
