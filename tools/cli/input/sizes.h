#pragma once

#include <string>
#include <vector>

#include "core/ir/program.h"
#include "core/ir/sizes_text.h"

namespace strop::cli {

/// The values of several `--size` flags as one shape, for a command that takes only one.
Sizes single_shape(const std::vector<Sizes>& flags);

/// Throws InputError, listing the kernel's sizes, if one of `sizes` is not among them.
void require_known_sizes(const Program& program, const Sizes& sizes);

/// Like require_known_sizes, and also if one of the kernel's is missing.
void require_all_sizes(const Program& program, const Sizes& sizes);

}  // namespace strop::cli
