#pragma once

#include <vector>

#include "core/ir/program.h"

namespace strop {

/// As a value, an index or a size is an int32. These conditions on the sizes keep those of the
/// stages from `first_stage` on from wrapping. Throws InputError if one wraps whatever the sizes.
std::vector<Requirement> index_value_requirements(const Program& program, size_t first_stage);

}  // namespace strop
