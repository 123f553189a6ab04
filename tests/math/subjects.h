// The built-ins under test, their references, and kernels that map them over arrays.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "core/compile/kernel.h"
#include "core/runtime/abi.h"
#include "core/schedule/text.h"
#include "core/target/host.h"
#include "tests/kernels.h"

namespace strop {

struct Subject {
  std::string name;
  int arity;
  double (*reference)(double, double);
  double ulps;  ///< The most that a float32 result may be off. With 0.5, it is correctly rounded.
};

inline void PrintTo(const Subject& subject, std::ostream* out) { *out << subject.name; }

template <double (*function)(double)>
Subject unary(const std::string& name, double ulps) {
  return {name, 1, [](double x, double) { return function(x); }, ulps};
}

inline double reference_rsqrt(double x) { return 1 / std::sqrt(x); }
inline double reference_sigmoid(double x) {
  return x < 0 ? std::exp(x) / (1 + std::exp(x)) : 1 / (1 + std::exp(-x));
}
inline double reference_sign(double x) { return std::isnan(x) ? x : (x > 0) - (x < 0); }

/// Those that are inline code in float32, with the bounds that docs/math.md gives.
inline std::vector<Subject> inline_subjects() {
  return {
      unary<::ceil>("ceil", 0),      unary<::fabs>("fabs", 0),
      unary<::floor>("floor", 0),    unary<::rint>("rint", 0),
      unary<::round>("round", 0),    unary<reference_sign>("sign", 0),
      unary<::trunc>("trunc", 0),    {"copysign", 2, ::copysign, 0},
      {"fmax", 2, ::fmax, 0},        {"fmin", 2, ::fmin, 0},
      unary<::sqrt>("sqrt", 0.5),    unary<reference_rsqrt>("rsqrt", 1.5),
      unary<::exp>("exp", 1.19),     unary<::exp2>("exp2", 1.19),
      unary<::exp10>("exp10", 0.54), unary<::expm1>("expm1", 1.66),
      unary<::log>("log", 1.22),     unary<::log2>("log2", 2.26),
      unary<::log10>("log10", 0.51), unary<::log1p>("log1p", 1.69),
      {"pow", 2, ::pow, 1.3},        unary<reference_sigmoid>("sigmoid", 2.41),
      unary<::tanh>("tanh", 2.61),   unary<::erf>("erf", 2.07),
      unary<::sin>("sin", 1.56),     unary<::cos>("cos", 1.56),
      unary<::tan>("tan", 3.52),
  };
}

/// Those that call libm, with the bounds that the interpreter assumes.
inline std::vector<Subject> libm_subjects() {
  return {
      unary<::acos>("acos", 4),   unary<::acosh>("acosh", 4),       unary<::asin>("asin", 4),
      unary<::asinh>("asinh", 4), unary<::atan>("atan", 4),         unary<::atanh>("atanh", 4),
      unary<::cbrt>("cbrt", 4),   unary<::cosh>("cosh", 4),         unary<::erfc>("erfc", 4),
      unary<::sinh>("sinh", 4),   unary<::lgamma>("lgamma", 16),    unary<::tgamma>("tgamma", 16),
      {"atan2", 2, ::atan2, 4},   {"fdim", 2, ::fdim, 0.5},         {"fmod", 2, ::fmod, 0},
      {"hypot", 2, ::hypot, 4},   {"remainder", 2, ::remainder, 0},
  };
}

inline std::string name_of(const testing::TestParamInfo<Subject>& info) { return info.param.name; }

/// The instruction sets that this machine runs. On x86 they include sse2, which has no FMA.
inline std::vector<Target> runnable_targets() {
  std::vector<Target> targets;
  for (const Isa& isa : all_isas()) {
    if (host_runs(isa)) targets.push_back({isa, Caches{}, 1});
  }
  return targets;
}

/// `name(A(i), B(i))`, with as many arguments as it takes.
inline std::string call_of(std::string_view name, int arity) {
  constexpr std::array kArguments{"(A(i))", "(A(i), B(i))", "(A(i), B(i), A(i))"};
  return std::string(name) + kArguments.at(arity - 1);
}

inline Program map_program(const std::string& expression, const std::string& type) {
  return kernel(fmt::format("def f({0}(N) A, {0}(N) B) -> (Y) {{ Y(i) = {1} }}", type, expression));
}

inline Steps vector_steps() {
  return parse_steps({"schedule", "Y: split i by 16 into io ii\nY: vectorize ii\n"});
}

/// Pairs of arguments. A function of one ignores `b`.
template <typename Real>
struct Inputs {
  void add(Real first, Real second = 0) {
    a.push_back(first);
    b.push_back(second);
  }

  std::vector<Real> a;
  std::vector<Real> b;
};

/// A compiled expression of `A(i)` and `B(i)`.
template <typename Real>
class Map {
 public:
  Map(const std::string& expression, const Target& target, const Steps& steps = vector_steps())
      : kernel_(compile_object(map_program(expression, sizeof(Real) == 4 ? "float" : "double"),
                               steps, target)) {}

  std::vector<Real> operator()(Inputs<Real> inputs) const {
    std::vector<Real> results(inputs.a.size());
    const std::array<void*, 3> arguments{inputs.a.data(), inputs.b.data(), results.data()};
    EXPECT_EQ(kernel_(arguments, std::array<int64_t, 1>{std::ssize(results)}), STROP_OK);
    return results;
  }

 private:
  Kernel kernel_;
};

/// Values at which functions change their behaviour, with both signs: alone, or every pair.
template <typename Real>
Inputs<Real> special_inputs(int arity) {
  using Limits = std::numeric_limits<Real>;
  const Real whole = 1 / Limits::epsilon();  // The first with no bits for a fraction.
  std::vector<Real> values;
  for (const Real value : std::initializer_list<Real>{0,
                                                      Limits::denorm_min(),
                                                      Limits::min(),
                                                      1e-20,
                                                      std::nextafter(Real{0.5}, Real{0}),
                                                      0.5,
                                                      std::nextafter(Real{1}, Real{0}),
                                                      1,
                                                      1 + Limits::epsilon(),
                                                      1.5,
                                                      2,
                                                      2.5,
                                                      3,
                                                      4,
                                                      5,
                                                      88.5,
                                                      100,
                                                      128,
                                                      200,
                                                      whole - Real{0.5},
                                                      whole,
                                                      whole + 1,
                                                      (2 * whole) - 1,
                                                      2 * whole,
                                                      1e30,
                                                      Limits::max(),
                                                      Limits::infinity(),
                                                      Limits::quiet_NaN()}) {
    values.insert(values.end(), {value, -value});
  }
  Inputs<Real> inputs;
  for (const Real a : values) {
    for (const Real b : arity == 1 ? std::vector<Real>{0} : values) inputs.add(a, b);
  }
  return inputs;
}

/// How far `actual` is from `exact`, in units of the last place that `exact` has as a Real.
/// NaN must meet NaN, and an infinity or a zero must have the right sign.
template <typename Real>
double ulps_between(Real actual, double exact) {
  using Limits = std::numeric_limits<Real>;
  if (std::isnan(actual) && std::isnan(exact)) return 0;
  if (std::isnan(actual) || std::isnan(exact)) return HUGE_VAL;
  if (std::signbit(actual) != std::signbit(exact)) return HUGE_VAL;
  if (exact == 0 || std::isinf(static_cast<Real>(exact))) {
    return actual == static_cast<Real>(exact) ? 0 : HUGE_VAL;
  }
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  return std::ldexp(std::abs(actual - exact), Limits::digits - 1 - exponent);
}

}  // namespace strop
