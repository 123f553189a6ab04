#include "core/interp/fold.h"

#include <algorithm>
#include <cmath>

#include "core/interp/arithmetic.h"
#include "core/interp/rounding.h"
#include "core/ir/constant.h"

namespace strop::interp {
namespace {

/// Independent roundings of n terms have a standard deviation below 0.6 √n roundoffs of the terms'
/// absolute sum, in whatever order they are added. This allows over a dozen of those.
constexpr double kRoundoffsPerRootOfCount = 8;

bool is_exact_whole_number(const Estimate& value) {
  return value.is_exact() && std::abs(value.real) <= 0x1p53 &&
         static_cast<double>(static_cast<int64_t>(value.real)) == value.real;
}

/// Whether it has at most the 22 digits of a product of two float16 or TF32.
bool is_short_product(double value) {
  int exponent = 0;
  const double digits = std::ldexp(std::frexp(value, &exponent), 22);
  return digits == std::trunc(digits);
}

}  // namespace

void FloatSum::include(const Estimate& term) {
  sum_ += term.real;
  inherited_error_ += term.error;
  if (!std::isfinite(term.real) || (term.real == 0 && term.is_exact())) return;
  ++count_;
  magnitude_ += std::abs(term.real);
  whole_numbers_ = whole_numbers_ && is_exact_whole_number(term);
  truncates_ = truncates_ && is_short_product(term.real);

  serial_sum_ += static_cast<float>(term.real);
  const double drift = std::abs(serial_sum_ - sum_);
  if (drift > serial_drift_ * magnitude_) serial_drift_ = drift / magnitude_;
}

double FloatSum::relative_rounding() const {
  const double roundoff = format_of(type_).roundoff;
  const auto additions = static_cast<double>(std::max<int64_t>(count_ - 1, 0));
  // A term loses under one roundoff of the largest in its batch, and a batch of four or more two
  // of its sum. All of that is toward zero, so it does not average out.
  if (truncates_) return 2 * (additions + 1) * roundoff;
  const double rigorous = additions * roundoff;
  if (bound_ == SumBound::Rigorous || type_ != Type::float32()) return rigorous;
  // Roundings stop being independent when terms repeat, or are tiny beside the running sum. The
  // serial loop suffers most from that, so its drift stands for the bias of any order.
  const double noise = kRoundoffsPerRootOfCount * std::sqrt(additions) * roundoff;
  return std::min(rigorous, noise + (4 * serial_drift_));
}

Estimate FloatSum::result() const {
  const Format& format = format_of(type_);
  const double reach = magnitude_ + inherited_error_;
  if (!(reach * (1 + std::max(relative_rounding(), 1.0)) < format.largest)) return unbounded(sum_);
  if (!std::isfinite(sum_)) return {.real = sum_};

  // No partial sum exceeds the total of the positive terms, or that of the negative ones.
  const double greatest_partial = (magnitude_ + std::abs(sum_)) / 2;
  const bool exact = whole_numbers_ && greatest_partial < format.exact_integers;
  if (exact || count_ <= 1) return {.real = sum_, .error = inherited_error_};
  return {.real = sum_, .error = inherited_error_ + (relative_rounding() * reach)};
}

void FloatProduct::include(const Estimate& factor) {
  const double magnitude = std::abs(factor.real);
  inherited_error_ =
      (inherited_error_ * (magnitude + factor.error)) + (std::abs(product_) * factor.error);
  product_ *= factor.real;
  bounded_ = bounded_ && factor.is_bounded();
  if (!std::isfinite(magnitude) || (magnitude == 0 && factor.is_exact())) return;
  ++count_;
  greatest_partial_ *= std::max(magnitude + factor.error, 1.0);
  least_partial_ *= std::clamp(magnitude - factor.error, 0.0, 1.0);
  whole_numbers_ = whole_numbers_ && is_exact_whole_number(factor);
}

Estimate FloatProduct::result() const {
  const Format& format = format_of(type_);
  const auto count = static_cast<double>(count_);
  const double growth = std::expm1(count * format.roundoff);
  if (!bounded_ || !(greatest_partial_ * (1 + growth) < format.largest)) return unbounded(product_);

  const bool may_underflow = least_partial_ < format.smallest * (1 + growth);
  if (std::isinf(product_) && may_underflow) return unbounded(product_);
  if (!std::isfinite(product_)) return {.real = product_};
  if (whole_numbers_ && greatest_partial_ < format.exact_integers) return {.real = product_};

  const double rounding = growth * (std::abs(product_) + inherited_error_);
  const double underflow = may_underflow ? count * format.underflow * greatest_partial_ : 0;
  return {.real = product_, .error = inherited_error_ + rounding + underflow};
}

OrderlessFold::OrderlessFold(Op combine, Type type)
    : combine_(combine),
      type_(type),
      result_(exact_number(*constant_value(identity(combine, type)))) {}

void OrderlessFold::include(const Estimate& term) {
  result_ = arithmetic(combine_, type_, result_, term);
}

}  // namespace strop::interp
