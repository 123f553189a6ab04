#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "strop/error.h"
#include "strop/type.h"

namespace strop::api {
struct Language;  // The library's way into the handles of the language.
}

namespace strop::dsl {

class Local;

/// A value that the kernel computes when it runs. It never changes: one that was read from a tensor
/// stays as it was read. It may be used until the end of the body in which it was made.
///
/// Assigning to an Expr renames a value on the host, whatever `if_` is around. A Local is a
/// variable.
class Expr {
 public:
  enum class Kind : uint8_t { Constant, Variable, Read, Call, Reduction };

  /// Has no value, and using it is an error.
  Expr() = default;

  /// A literal. A whole number is an int32, or as wide as it needs. A real one is a float32 that
  /// keeps its precision beside a float64. `cast` gives any other type.
  template <Element T>
  Expr(T number) : Expr(literal(widen(number))) {}

  /// What the variable holds now.
  Expr(const Local& variable, Where where = Where::current());

  Type type(Where where = Where::current()) const;

  // The expression as it was written.
  Kind kind(Where where = Where::current()) const;
  /// A constant's digits, or the name of a variable, a tensor, a function, an operator or a
  /// reducer.
  std::string name(Where where = Where::current()) const;
  /// A read's subscripts, a call's arguments or a reduction's inputs, only to be looked at.
  std::vector<Expr> operands(Where where = Where::current()) const;

  /// Whether both are one expression, or equal sums of the same sizes and indices.
  bool same_as(const Expr& other, Where where = Where::current()) const;

 private:
  friend struct api::Language;
  struct Impl;

  template <Element T>
  static auto widen(T number) {
    if constexpr (std::is_same_v<T, bool>) {
      return number;
    } else if constexpr (std::is_floating_point_v<T>) {
      return double{number};
    } else {
      return std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>{number};
    }
  }
  static Expr literal(bool number);
  static Expr literal(int64_t number);
  static Expr literal(uint64_t number);
  static Expr literal(double number);

  std::shared_ptr<const Impl> impl_;
};

/// Extents, made of whole numbers and sizes. One that comes out negative is 0.
using Shape = std::vector<Expr>;

/// One for each dimension.
using Indices = std::vector<Expr>;

/// An expression and the place of its use, for errors. Whatever makes an Expr converts to one.
struct Operand {
  Operand(const Expr& value, Where place = Where::current()) : expr(value), where(place) {}
  Operand(const Local& value, Where place = Where::current()) : expr(value, place), where(place) {}
  template <Element T>
  Operand(T value, Where place = Where::current()) : expr(value), where(place) {}

  Expr expr;
  Where where;
};

/// The value of a whole number that depends on no size, index or tensor. Throws Error for others.
int64_t to_integer(const Operand& value);
std::vector<int64_t> to_integers(const Shape& shape, Where where = Where::current());

std::string to_string(const Expr& expr, Where where = Where::current());
std::ostream& operator<<(std::ostream& stream, const Expr& expr);

// Integers wrap. `/` on them floors, `%` matches it, and dividing by zero gives 0.
Expr operator+(const Operand& a, const Operand& b);
Expr operator-(const Operand& a, const Operand& b);
Expr operator*(const Operand& a, const Operand& b);
Expr operator/(const Operand& a, const Operand& b);
Expr operator%(const Operand& a, const Operand& b);
Expr operator-(const Operand& a);

// As `/` and `%` are in C.
Expr truncdiv(const Operand& a, const Operand& b);
Expr truncmod(const Operand& a, const Operand& b);

Expr operator==(const Operand& a, const Operand& b);
Expr operator!=(const Operand& a, const Operand& b);
Expr operator<(const Operand& a, const Operand& b);
Expr operator<=(const Operand& a, const Operand& b);
Expr operator>(const Operand& a, const Operand& b);
Expr operator>=(const Operand& a, const Operand& b);

// Conditions are bool. Only the operands that decide the result read memory, so one can guard a
// read.
Expr operator&&(const Operand& a, const Operand& b);
Expr operator||(const Operand& a, const Operand& b);
Expr operator!(const Operand& a);
Expr select(const Operand& condition, const Operand& if_true, const Operand& if_false);

Expr cast(Type type, const Operand& value);

// The lowest and the highest finite value.
Expr min_value(Type type, Where where = Where::current());
Expr max_value(Type type, Where where = Where::current());

// These keep their operands' type. `min` and `max` give NaN if either operand is NaN.
Expr abs(const Operand& x);
Expr sign(const Operand& x);
Expr min(const Operand& x, const Operand& y);
Expr max(const Operand& x, const Operand& y);

// The rest give float32, or float64 if an argument is one.

Expr round(const Operand& x);       ///< Halves go to even, as in NumPy.
Expr round_away(const Operand& x);  ///< Halves go away from zero, as in C.
Expr rsqrt(const Operand& x);
Expr sigmoid(const Operand& x);
Expr tf32(const Operand& x);  ///< Keeps 10 bits of fraction, so that tensor cores can multiply it.

// As in C.
Expr acos(const Operand& x);
Expr acosh(const Operand& x);
Expr asin(const Operand& x);
Expr asinh(const Operand& x);
Expr atan(const Operand& x);
Expr atanh(const Operand& x);
Expr cbrt(const Operand& x);
Expr ceil(const Operand& x);
Expr cos(const Operand& x);
Expr cosh(const Operand& x);
Expr erf(const Operand& x);
Expr erfc(const Operand& x);
Expr exp(const Operand& x);
Expr exp10(const Operand& x);
Expr exp2(const Operand& x);
Expr expm1(const Operand& x);
Expr fabs(const Operand& x);
Expr floor(const Operand& x);
Expr lgamma(const Operand& x);
Expr log(const Operand& x);
Expr log10(const Operand& x);
Expr log1p(const Operand& x);
Expr log2(const Operand& x);
Expr rint(const Operand& x);
Expr sin(const Operand& x);
Expr sinh(const Operand& x);
Expr sqrt(const Operand& x);
Expr tan(const Operand& x);
Expr tanh(const Operand& x);
Expr tgamma(const Operand& x);
Expr trunc(const Operand& x);
Expr atan2(const Operand& x, const Operand& y);
Expr copysign(const Operand& x, const Operand& y);
Expr fdim(const Operand& x, const Operand& y);
Expr fmax(const Operand& x, const Operand& y);
Expr fmin(const Operand& x, const Operand& y);
Expr fmod(const Operand& x, const Operand& y);
Expr hypot(const Operand& x, const Operand& y);
Expr nextafter(const Operand& x, const Operand& y);
Expr pow(const Operand& x, const Operand& y);
Expr remainder(const Operand& x, const Operand& y);
Expr fma(const Operand& x, const Operand& y, const Operand& z);

}  // namespace strop::dsl
