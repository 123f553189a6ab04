#pragma once

#include <optional>
#include <vector>

#include "core/ir/facts.h"

namespace strop {

/// A conjunction: each of these indices is non-negative.
using Constraints = std::vector<Index>;

/// What is left of constraints once some variables are eliminated.
struct Shadow {
  Constraints constraints;  ///< Without those that follow from the facts. None means "always".
  bool exact = true;        ///< Whether they also imply that a solution exists.
};

/// Conditions on the other variables that hold whenever some values of `variables` satisfy all of
/// `constraints`, by Fourier-Motzkin elimination. Empty if there is provably no solution.
/// `facts` must not speak of the eliminated variables.
std::optional<Shadow> eliminate(const Constraints& constraints, const std::vector<Var>& variables,
                                const Facts& facts);

}  // namespace strop
