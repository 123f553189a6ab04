#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/source.h"

namespace strop {

/// The names of the library's ops, sorted.
std::vector<std::string> op_names();

/// The index notation of a library op, for `parse_notation`: one `def`, of the op's name.
/// Empty if the library has no such op.
std::optional<Source> find_op(std::string_view name);

}  // namespace strop
