// Arithmetic that reads as a formula and emits instructions. It needs none of LLVM's headers.
#pragma once

#include <functional>
#include <initializer_list>
#include <span>

#include "core/target/target.h"

namespace llvm {
class IRBuilderBase;
class Value;
}  // namespace llvm

namespace strop::math {

/// A scalar or a vector in generated code: of floats, of their bits, or of conditions.
///
/// Each operation rounds once, just as it is written, so a scalar and a lane of a vector get the
/// same result. A literal takes the type of the other operands, of which there must be one.
class Term {
 public:
  Term(llvm::IRBuilderBase& builder, const Isa& isa, llvm::Value* value)
      : builder_(&builder), isa_(&isa), value_(value) {}
  Term(double literal) : literal_(literal) {}

  bool is_literal() const { return value_ == nullptr; }
  bool is_float32() const;

  llvm::IRBuilderBase& builder() const { return *builder_; }
  const Isa& isa() const { return *isa_; }
  llvm::Value* value() const { return value_; }

  /// Its value, where a literal gets the type of `model`.
  llvm::Value* value_like(const Term& model) const;

  /// A term for another value in the same code.
  Term with(llvm::Value* value) const { return {*builder_, *isa_, value}; }

  /// A constant of this term's type.
  Term constant(double literal) const { return with(Term(literal).value_like(*this)); }

 private:
  llvm::IRBuilderBase* builder_ = nullptr;
  const Isa* isa_ = nullptr;
  llvm::Value* value_ = nullptr;
  double literal_ = 0;
};

// On floats and on bits.
Term operator+(const Term& x, const Term& y);
Term operator-(const Term& x, const Term& y);
Term operator==(const Term& x, const Term& y);
Term operator!=(const Term& x, const Term& y);

// On floats.
Term operator-(const Term& x);
Term operator*(const Term& x, const Term& y);
Term operator/(const Term& x, const Term& y);
Term operator<(const Term& x, const Term& y);
inline Term operator>(const Term& x, const Term& y) { return y < x; }

// On bits and on conditions. A shift to the right keeps the sign.
Term operator&(const Term& x, const Term& y);
Term operator|(const Term& x, const Term& y);
Term operator^(const Term& x, const Term& y);
Term operator<<(const Term& x, int places);
Term operator>>(const Term& x, int places);

Term to_bits(const Term& x);
Term from_bits(const Term& bits);

/// The float whose value is that of the bits, read as a signed integer.
Term from_integer(const Term& bits);

Term to_float32(const Term& x);
Term to_float64(const Term& x);

/// LLVM's intrinsic of that name, less its `llvm.`, on operands of one type.
Term intrinsic(std::string_view name, std::span<const Term> operands);

Term fabs(const Term& x);
Term copysign(const Term& magnitude, const Term& sign);

/// `x * y + z`, fused if the instruction set can.
Term multiply_add(const Term& x, const Term& y, const Term& z);

/// By Horner's rule. The coefficients start with the constant one.
Term polynomial(const Term& x, std::initializer_list<double> coefficients);

Term select(const Term& condition, const Term& if_true, const Term& if_false);

/// `general`, or `quick` if that `applies` to every lane. There the two must give the same bits.
Term shortcut(const Term& applies, const std::function<Term()>& quick,
              const std::function<Term()>& general);

/// A select whose first arm is computed only if some lane needs it.
Term select_rarely(const Term& condition, const std::function<Term()>& if_true,
                   const Term& if_false);

// A NaN passes through these.
inline Term at_most(const Term& x, double limit) { return select(limit < x, limit, x); }
inline Term at_least(const Term& x, double limit) { return select(limit > x, limit, x); }

}  // namespace strop::math
