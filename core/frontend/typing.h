#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/ir/expr.h"
#include "core/ir/number.h"
#include "core/support/error.h"

/// The rules that turn what a user writes into IR with every conversion explicit. They know nothing
/// of syntax, so that every front end can share them.
namespace strop::typing {

/// A misuse of types. The front end adds where it happened.
class TypeError : public InputError {
 public:
  TypeError(const std::string& cause, std::string advice)
      : InputError(cause), hint(std::move(advice)) {}

  std::string hint;
};

/// An expression, and what else its users need to know of it.
struct Value {
  Expr expr;

  /// If it is made of indices, sizes and integer literals alone: the same without wrapping.
  std::optional<Index> index;

  /// If it is a real literal: its value before it was rounded to float32.
  std::optional<double> literal;

  /// If it comes of exact arithmetic: int7 + int7 is an int8, and must not wrap as one from memory
  /// would in the next operation. A conversion clears it.
  bool grows = false;

  /// If `index` is made of sizes, perhaps with literals: it is whole in a float or in 64 bits.
  bool of_sizes = false;

  Type type() const { return expr->type; }
};

/// An int32, or an int64 if it needs one.
Value integer_literal(int64_t value);

/// A float32 that keeps its precision when it meets a float64.
Value real_literal(double value);

/// A constant of the number's own type, of at most 64 bits: a bool, a uint64, a float64, or an end
/// of a type, as in `typed_literal(Number::lowest(type))`.
Value typed_literal(const Number& number);

/// The value of an expression that depends on no tensor, index or size.
std::optional<Number> constant_value(const Value& value);

/// An index, as an int32.
Value variable(Var var);

/// A size or an extent, as an int32.
Value size(const Index& extent);

/// An int64, which holds all of the index.
Value wide_index(const Index& index);

/// The narrowest type that both convert to implicitly. With a fraction or an odd width in either,
/// it holds every value of both, or there is a TypeError.
Type common_type(Type a, Type b);

/// The type that sums and products of `type` have: bools count as int32.
Type arithmetic_type(Type type);

/// Throws TypeError unless a tensor can have the type: it is well formed, and of at most 64 bits.
void require_storable(Type type);

/// Throws TypeError if folding with that operation in `type` would depend on the order, as a
/// product with a fraction does.
void require_foldable(Op combine, Type type);

/// Whether `value` may become a `type` without a cast: it is no wider, or a literal that fits.
bool fits(const Value& value, Type type);

/// A conversion, after which an index is still exact.
Value convert(const Value& value, Type type);

/// A conversion that the user asked for. An index is whole in 64 bits, though it is an int32, and
/// what is narrowed wraps even in a comparison.
Value explicit_cast(const Value& value, Type type);

// Those below throw TypeError where an exact result would need more than 128 bits.

Value negate(const Value& value);

/// Add, Sub, Mul, Div, Mod, Min or Max.
Value arithmetic(Op op, const Value& left, const Value& right);

/// Div or Mod as in C: the quotient is rounded toward zero, and the remainder has the dividend's
/// sign. A quotient of floats is a whole number.
Value truncating(Op op, const Value& left, const Value& right);

/// Equal, NotEqual, Less or LessEqual. Indices are compared exactly, and through NonNegative.
Value compare(Op op, const Value& left, const Value& right);

/// The expression of a value that must be a bool. Throws TypeError.
Expr condition(const Value& value);

/// `condition ? if_true : if_false`.
Value choose(const Expr& condition, const Value& if_true, const Value& if_false);

bool is_function(std::string_view name);

/// Applies a function for which `is_function` holds. Throws TypeError.
Value apply_function(std::string_view name, const std::vector<Value>& arguments);

}  // namespace strop::typing
