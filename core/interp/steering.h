#pragma once

#include <set>

#include "core/ir/program.h"

namespace strop {

/// The tensors whose values decide whether a program has a result at all.
struct Steering {
  std::set<TensorId> loops;  ///< Those that reach a While's condition or a Bind.
  std::set<TensorId> all;    ///< Also those that reach a Gather's subscripts, or what guards one.
};

Steering find_steering(const Program& program);

}  // namespace strop
