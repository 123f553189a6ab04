// From the winners of some shapes to schedules for all the others.
#pragma once

#include <string>
#include <vector>

#include "core/export/library.h"

namespace strop {

/// Sets the kernel's open variants and its fallback, from its program, variants and GPU.
///
/// Winners that differ in only some sizes each get a variant with those left open, as constants
/// make faster code; so do winners that share packed weights. A few that lie far apart get one with
/// every size open. A size stays fixed wherever the schedule is illegal or senseless without it.
void open_sizes(LibraryKernel& kernel, const Target& target);

/// The one that an exported function would run at an untuned shape, or null for the fallback.
const OpenVariant* nearest_open_variant(const LibraryKernel& kernel, const Sizes& sizes,
                                        int threads);

/// What serves which untuned sizes, a line each.
std::vector<std::string> describe_open_variants(const LibraryKernel& kernel);

/// For code that is compiled for each shape: the steps of the nearest winner, fitted to `sizes`, or
/// the default schedule if none is within a factor of four. `program` has symbolic sizes.
Steps nearest_schedule(const Program& program, const std::vector<TunedVariant>& variants,
                       const Sizes& sizes, const Target& target);

}  // namespace strop
