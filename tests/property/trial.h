#pragma once

#include <cstdint>
#include <string>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"

namespace strop {

/// One kernel under one schedule, on one shape and target.
struct PropertyCase {
  uint64_t seed = 0;
  std::string text;  ///< The kernel, for a report.
  Sizes sizes;
  bool symbolic = false;  ///< Whether the code gets its sizes at the call.
  Target target;
  Program program;  ///< What is compiled: specialized unless `symbolic`.
  Steps steps;
};

/// Draws awkward sizes, a target and a schedule for the kernel.
PropertyCase draw_case(const Program& program, uint64_t seed);
PropertyCase draw_case(const std::string& notation, uint64_t seed);

/// Compiles the case and checks it against the reference. Returns nothing if it passes, and
/// otherwise all that it takes to reproduce the fault, with the steps that play no part left out.
std::string find_fault(PropertyCase property_case);

}  // namespace strop
