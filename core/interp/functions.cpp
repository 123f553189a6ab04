// A function's sensitivity is found by probing: it is evaluated at the corners of the box that its
// arguments may lie in. That is sound wherever it is monotonic on each side of zero, so the table
// below only has to know the functions that are not.
#include "core/interp/functions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include "core/interp/arithmetic.h"
#include "core/interp/rounding.h"

namespace strop::interp {
namespace {

using Function = double (*)(double, double, double);

/// Whether the function has no pole, jump or full swing between the probes of these arguments.
using Tameness = bool (*)(const Estimate&, const Estimate&);

double low(const Estimate& value) { return value.real - value.error; }
double high(const Estimate& value) { return value.real + value.error; }

/// Over so short a stretch, a smooth turning point strays less than the far end does.
bool is_narrow(const Estimate& x, const Estimate& /*unused*/) { return x.error < 0.125; }

bool misses_tangent_poles(const Estimate& x, const Estimate& y) {
  return is_narrow(x, y) && std::tan(low(x)) <= std::tan(high(x));
}

bool misses_gamma_poles(const Estimate& x, const Estimate& y) {
  return is_narrow(x, y) && (low(x) > 0 || std::ceil(low(x)) > high(x));
}

/// A negative base has a power only at whole exponents.
bool has_definite_power(const Estimate& base, const Estimate& exponent) {
  return exponent.is_exact() || low(base) > 0;
}

/// A remainder jumps wherever its quotient, made whole by `to_whole`, does.
template <double (*to_whole)(double)>
bool has_one_quotient(const Estimate& x, const Estimate& y) {
  if (!(std::abs(y.real) > y.error)) return false;
  const double quotient = x.real / y.real;
  const double slack = ((x.error + (std::abs(quotient) * y.error)) / (std::abs(y.real) - y.error)) +
                       (std::abs(quotient) * 0x1p-50);
  return to_whole(quotient - slack) == to_whole(quotient + slack);
}

enum class Accuracy : uint8_t {
  CorrectlyRounded,
  FourUlp,
  SixteenUlp,  ///< The C library's gamma functions are good to no more than this.
};

struct Traits {
  std::string_view name;
  Accuracy accuracy = Accuracy::FourUlp;
  Tameness is_tame = nullptr;  ///< Null for always.
};

constexpr std::array kTraits{
    Traits{"ceil", Accuracy::CorrectlyRounded},
    Traits{"copysign", Accuracy::CorrectlyRounded},
    Traits{"cos", Accuracy::FourUlp, is_narrow},
    Traits{"fabs", Accuracy::CorrectlyRounded},
    Traits{"fdim", Accuracy::CorrectlyRounded},
    Traits{"floor", Accuracy::CorrectlyRounded},
    Traits{"fmax", Accuracy::CorrectlyRounded},
    Traits{"fmin", Accuracy::CorrectlyRounded},
    Traits{"fmod", Accuracy::CorrectlyRounded, has_one_quotient<::trunc>},
    Traits{"lgamma", Accuracy::SixteenUlp, misses_gamma_poles},
    Traits{"nextafter", Accuracy::CorrectlyRounded},
    Traits{"pow", Accuracy::FourUlp, has_definite_power},
    Traits{"remainder", Accuracy::CorrectlyRounded, has_one_quotient<::rint>},
    Traits{"rint", Accuracy::CorrectlyRounded},
    Traits{"round", Accuracy::CorrectlyRounded},
    Traits{"sign", Accuracy::CorrectlyRounded},
    Traits{"sin", Accuracy::FourUlp, is_narrow},
    Traits{"sqrt", Accuracy::CorrectlyRounded},
    Traits{"tan", Accuracy::FourUlp, misses_tangent_poles},
    Traits{"tf32", Accuracy::CorrectlyRounded},
    Traits{"tgamma", Accuracy::SixteenUlp, misses_gamma_poles},
    Traits{"trunc", Accuracy::CorrectlyRounded},
};

const Traits& traits_of(const Builtin& builtin) {
  static const std::vector<Traits> by_position = [] {
    std::vector<Traits> all;
    for (const Builtin& each : builtins()) {
      const auto* found = std::ranges::find(kTraits, each.name, &Traits::name);
      all.push_back(found == kTraits.end() ? Traits{each.name} : *found);
    }
    return all;
  }();
  return by_position[static_cast<size_t>(&builtin - builtins().data())];
}

/// The points at which to try one argument: its ends, and both zeros if it may be zero. Nothing
/// says which sign a NaN has, so it is tried with both.
class Probes {
 public:
  explicit Probes(const Estimate& value, bool used = true) {
    points_[count_++] = low(value);
    if (!value.is_exact()) points_[count_++] = high(value);
    if (std::isnan(value.real)) points_[count_++] = -value.real;
    if (used && std::abs(value.real) <= value.error) {
      points_[count_++] = 0.0;
      points_[count_++] = -0.0;
    }
  }

  const double* begin() const { return points_.data(); }
  const double* end() const { return points_.data() + count_; }

 private:
  std::array<double, 4> points_{};
  size_t count_ = 0;
};

/// The value of the mathematical function, and how far the arguments' errors can move it.
Estimate probe(Function function, Tameness is_tame, std::span<const Estimate> arguments) {
  const bool binary = arguments.size() == 2;
  const Estimate& x = arguments[0];
  const Estimate y = binary ? arguments[1] : Estimate{};
  Estimate result{.real = function(x.real, y.real, 0)};
  if (!x.is_bounded() || !y.is_bounded()) return unbounded(result.real);
  const bool exact = x.is_exact() && y.is_exact();
  if (!exact && is_tame != nullptr && !is_tame(x, y)) return unbounded(result.real);

  for (const double first : Probes(x)) {
    for (const double second : Probes(y, binary)) {
      const Estimate corner{.real = function(first, second, 0)};
      result.error = std::max(result.error, distance(Type::float64(), result, corner));
    }
  }
  return result;
}

Estimate with_accuracy(Type type, const Estimate& value, Accuracy accuracy) {
  if (!value.is_bounded() || !std::isfinite(value.real)) return value;
  if (accuracy == Accuracy::CorrectlyRounded) return rounded(type, value);
  const double ulps = accuracy == Accuracy::FourUlp ? 4 : 16;
  return after_overflow(type, after_roundings(type, value, 2 * ulps));
}

double next_float_after(double x, double y, double /*unused*/) {
  return std::nextafter(static_cast<float>(x), static_cast<float>(y));
}

double floored_modulo(double x, double y, double /*unused*/) {
  const double remainder = std::fmod(x, y);
  return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

}  // namespace

Estimate apply(const Builtin& builtin, Type type, std::span<const Estimate> arguments) {
  if (builtin.name == "fma") {
    const Estimate product = arithmetic(Op::Mul, type, arguments[0], arguments[1]);
    return arithmetic(Op::Add, type, product, arguments[2]);
  }
  // Every kernel has this exactly. A running maximum rescales by it at nearly every step.
  if (builtin.name == "exp" && arguments[0].real == 0 && arguments[0].is_exact()) {
    return {.real = 1};
  }
  // The one function whose meaning depends on the type.
  const bool steps_a_float = type.bits == 32 && builtin.name == "nextafter";
  const Function function = steps_a_float ? next_float_after : builtin.reference;
  const Traits& traits = traits_of(builtin);
  return with_accuracy(type, probe(function, traits.is_tame, arguments), traits.accuracy);
}

Estimate floored_remainder(Type type, const Estimate& a, const Estimate& b) {
  const Estimate remainder = probe(floored_modulo, has_one_quotient<::floor>, std::array{a, b});
  return with_accuracy(type, remainder, Accuracy::CorrectlyRounded);
}

}  // namespace strop::interp
