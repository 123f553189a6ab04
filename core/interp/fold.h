#pragma once

#include <cstdint>

#include "core/interp/estimate.h"
#include "core/ir/expr.h"

namespace strop {

/// How the rounding of a long float32 sum is bounded, when it is not exact.
enum class SumBound : uint8_t {
  Rigorous,     ///< Grows with the number of terms, and holds for any data.
  Statistical,  ///< Grows with its square root. Only for data drawn from a continuum.
};

/// How a kernel may add up float32.
enum class SumRounding : uint8_t {
  Nearest,
  TensorCores,  ///< They cut off the low places of each product of 16-bit floats or of TF32.
};

namespace interp {

// Each fold takes its terms one by one, and bounds the result over every order and grouping.

class FloatSum {
 public:
  FloatSum(Type type, SumBound bound, SumRounding rounding)
      : type_(type),
        bound_(bound),
        truncates_(rounding == SumRounding::TensorCores && type == Type::float32()) {}
  void include(const Estimate& term);
  Estimate result() const;

 private:
  double relative_rounding() const;

  Type type_;
  SumBound bound_;
  bool truncates_;  ///< Until a term shows that it is no product that tensor cores take.
  double sum_ = 0;
  double inherited_error_ = 0;
  double magnitude_ = 0;  ///< The sum of the finite terms' absolute values.
  int64_t count_ = 0;     ///< Of the terms that may be other than zero.
  bool whole_numbers_ = true;
  float serial_sum_ = 0;     ///< What a plain float32 loop has so far.
  double serial_drift_ = 0;  ///< Its largest error so far, relative to `magnitude_`.
};

class FloatProduct {
 public:
  explicit FloatProduct(Type type) : type_(type) {}
  void include(const Estimate& factor);
  Estimate result() const;

 private:
  Type type_;
  double product_ = 1;
  double inherited_error_ = 0;
  double greatest_partial_ = 1;  ///< Over the products of any finite factors.
  double least_partial_ = 1;     ///< Likewise, leaving out exact zeros.
  int64_t count_ = 0;
  bool whole_numbers_ = true;
  bool bounded_ = true;
};

/// Min, Max and any fold of integers: those whose result does not depend on the order.
class OrderlessFold {
 public:
  OrderlessFold(Op combine, Type type);
  void include(const Estimate& term);
  Estimate result() const { return result_; }

 private:
  Op combine_;
  Type type_;
  Estimate result_;
};

}  // namespace interp
}  // namespace strop
