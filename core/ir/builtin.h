#pragma once

#include <span>
#include <string_view>

namespace strop {

/// A math function. Its arguments and its result have one type, float32 or float64.
struct Builtin {
  std::string_view name;  ///< In the notation and, unless the back end knows better, in libm.
  int arity = 1;
  double (*reference)(double, double, double) = nullptr;  ///< Ignores arguments past the arity.
};

std::span<const Builtin> builtins();

/// Null if there is none of that name.
const Builtin* find_builtin(std::string_view name);

}  // namespace strop
