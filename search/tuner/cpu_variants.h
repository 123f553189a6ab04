// From the winners of some processors to schedules for all of an architecture.
#pragma once

#include <optional>
#include <vector>

#include "core/compile/library.h"

namespace strop {

/// A function for the processor, with code for each instruction set in `tuned`, and for each
/// without extensions of the architecture of `target`. Of `tuned` it reads the instruction sets and
/// the variants; other architectures, and what a `ceiling` does not include, lend just their
/// shapes. A set with no winner gets the default schedule of each shape, but for a baseline below
/// others, which gets one for all.
LibraryKernel kernel_for_cpus(const Program& program, const std::vector<CpuCode>& tuned,
                              const Target& target, const std::optional<Isa>& ceiling);

}  // namespace strop
