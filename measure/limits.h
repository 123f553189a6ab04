#pragma once

#include <cstdint>
#include <vector>

#include "core/ir/program.h"
#include "core/target/target.h"

namespace strop {

/// How fast the threads together stream through a working set of some size.
struct Bandwidth {
  int64_t footprint = 0;  ///< In bytes.
  double bytes_per_second = 0;
};

/// What a machine was measured to do with one instruction set and thread count.
struct Limits {
  double operations_per_second = 0;   ///< In float32; a multiply-add is two.
  std::vector<Bandwidth> bandwidths;  ///< By ascending footprint. The last is main memory's.
};

/// Times probes that Strop's own compiler builds, in this process, in well under a second.
/// Throws InputError if this machine cannot run the target's code.
Limits measure_limits(const Target& target);

/// The least time that the limits allow for one call of a fully specialized program: that of its
/// arithmetic or of its memory traffic, whichever is longer.
double roofline_seconds(const Limits& limits, const Program& program);

}  // namespace strop
