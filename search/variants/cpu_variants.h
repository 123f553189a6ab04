// From the winners of some processors to schedules for all of an architecture.
#pragma once

#include <optional>
#include <vector>

#include "core/export/library.h"

namespace strop {

/// A function for every processor of the architecture of `target`, up to the `ceiling`. It has code
/// for each instruction set without extensions, for each in `tuned`, and for the ceiling.
///
/// Of `tuned` it reads the instruction sets and the variants; those that it does not serve lend
/// just their shapes. A set with no winner gets the default schedule of each shape, except that a
/// baseline below wider sets gets one for all sizes.
LibraryKernel kernel_for_cpus(const Program& program, const std::vector<CpuCode>& tuned,
                              const Target& target, const std::optional<Isa>& ceiling);

}  // namespace strop
