#include "core/frontend/vocabulary.h"

#include <array>
#include <span>
#include <utility>

namespace strop::notation {
namespace {

constexpr auto kTypeAliases =
    std::to_array<std::pair<std::string_view, Type>>({{"byte", {Type::Kind::UInt, 8}},
                                                      {"int", Type::int32()},
                                                      {"half", Type::float16()},
                                                      {"float", Type::float32()},
                                                      {"double", Type::float64()}});

using Advice = std::pair<std::string_view, std::string_view>;

constexpr std::string_view kNoFormula = "compute it beforehand, and pass it as an input";

constexpr auto kCudaFunctions = std::to_array<Advice>({
    {"cospi", "write `cos(3.141592653589793 * x)`"},
    {"cyl_bessel_i0", kNoFormula},
    {"cyl_bessel_i1", kNoFormula},
    {"erfcinv", kNoFormula},
    {"erfcx", "write `exp(x * x) * erfc(x)`"},
    {"erfinv", kNoFormula},
    {"fdivide", "write `x / y`"},
    {"j0", kNoFormula},
    {"j1", kNoFormula},
    {"logb", "write `floor(log2(fabs(x)))`"},
    {"norm3d", "write `hypot(hypot(x, y), z)`"},
    {"norm4d", "write `hypot(hypot(x, y), hypot(z, w))`"},
    {"normcdf", "write `erfc(-x * 0.7071067811865476) / 2`"},
    {"normcdfinv", kNoFormula},
    {"rcbrt", "write `1 / cbrt(x)`"},
    {"rhypot", "write `1 / hypot(x, y)`"},
    {"rnorm3d", "write `1 / hypot(hypot(x, y), z)`"},
    {"rnorm4d", "write `1 / hypot(hypot(x, y), hypot(z, w))`"},
    {"sinpi", "write `sin(3.141592653589793 * x)`"},
    {"y0", kNoFormula},
    {"y1", kNoFormula},
});

constexpr std::string_view kConditional = "write a choice as `condition ? a : b`";

constexpr auto kKeywords = std::to_array<Advice>({
    {"and", "write `&&`"},
    {"else", kConditional},
    {"for", "a statement loops over its indices by itself, as in `Y(i) = X(i) + 1`"},
    {"if", kConditional},
    {"or", "write `||`"},
    {"return", "the outputs are the names after `->`"},
});

constexpr auto kFunctions = std::to_array<Advice>({
    {"clamp", "write `min(max(x, low), high)`"},
    {"gelu", "write `x * (1 + erf(x * 0.7071067811865476)) / 2`"},
    {"mean", "fold in a statement of its own, as in `M(i) +=! X(i,k) / K`"},
    {"relu", "write `max(x, 0)`"},
    {"silu", "write `x * sigmoid(x)`"},
    {"softmax", "it takes several statements, which `strop ops softmax` prints"},
    {"sum", "fold in a statement of its own, as in `S(i) +=! X(i,k)`"},
});

constexpr std::string_view kInfinity = "write infinity as `1.0 / 0`";
constexpr std::string_view kPi = "write pi as `3.141592653589793`";

constexpr auto kConstants = std::to_array<Advice>(
    {{"INFINITY", kInfinity}, {"M_PI", kPi}, {"inf", kInfinity}, {"pi", kPi}});

std::optional<std::string_view> look_up(std::span<const Advice> table, std::string_view wanted) {
  for (const auto& [name, advice] : table) {
    if (name == wanted) return advice;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  for (const auto& [alias, type] : kTypeAliases) {
    if (alias == name) return type;
  }
  return parse_type(name);
}

std::optional<std::string_view> advice_for_cuda_function(std::string_view name) {
  return look_up(kCudaFunctions, name);
}

std::optional<std::string_view> advice_for_keyword(std::string_view word) {
  return look_up(kKeywords, word);
}

std::optional<std::string_view> advice_for_function(std::string_view name) {
  return look_up(kFunctions, name);
}

std::optional<std::string_view> advice_for_constant(std::string_view name) {
  return look_up(kConstants, name);
}

}  // namespace strop::notation
