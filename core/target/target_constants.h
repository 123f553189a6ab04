#pragma once

#include <set>
#include <string>

#include "core/ir/constant_inputs.h"
#include "core/target/target.h"

namespace strop {

/// As `with_constant_inputs`. Nothing is packed for a GPU, so there the names are only checked, and
/// make no other workload.
inline Program with_constants_on(const Target& target, const Program& program,
                                 const std::set<std::string>& names) {
  Program marked = with_constant_inputs(program, names);
  if (target.gpu) return program;
  return marked;
}

}  // namespace strop
