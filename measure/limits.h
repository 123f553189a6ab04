#pragma once

#include <cstdint>
#include <functional>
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
  Isa isa;                            ///< Its dot products go faster than float32.
};

/// Times probes that Strop's own compiler builds, in this process, in well under a second.
/// Throws InputError if this machine cannot run the target's code.
Limits measure_limits(const Target& target);

/// The least time that the limits allow for one call of a fully specialized program: that of its
/// arithmetic or of its memory traffic, whichever is longer.
double roofline_seconds(const Limits& limits, const Program& program);

enum class Bound : uint8_t { Arithmetic, Memory };

/// Which of the two is the longer.
Bound bound_of(const Limits& limits, const Program& program);

/// Gives the program's least time under that bound by a fresh probe of a millisecond or so, to be
/// set beside a time from the same moment. It runs on the threads of the caller's PinnedPool.
std::function<double()> roofline_sampler(const Target& target, const Program& program, Bound bound);

}  // namespace strop
