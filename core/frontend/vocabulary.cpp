#include "core/frontend/vocabulary.h"

#include <array>
#include <utility>

namespace strop::notation {
namespace {

constexpr auto kTypeAliases =
    std::to_array<std::pair<std::string_view, Type>>({{"byte", {Type::Kind::UInt, 8}},
                                                      {"int", Type::int32()},
                                                      {"half", Type::float16()},
                                                      {"float", Type::float32()},
                                                      {"double", Type::float64()}});

constexpr std::string_view kNoFormula = "compute it beforehand, and pass it as an input";

constexpr auto kCudaFunctions = std::to_array<std::pair<std::string_view, std::string_view>>({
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

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  for (const auto& [alias, type] : kTypeAliases) {
    if (alias == name) return type;
  }
  return parse_type(name);
}

std::optional<std::string_view> advice_for_cuda_function(std::string_view name) {
  for (const auto& [function, advice] : kCudaFunctions) {
    if (function == name) return advice;
  }
  return std::nullopt;
}

}  // namespace strop::notation
