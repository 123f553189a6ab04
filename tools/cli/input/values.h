// What flags hold. Each function throws an InputError that quotes the text and names the cause.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/ir/array.h"
#include "core/ir/program.h"
#include "core/support/duration.h"

namespace strop::cli {

/// A whole number in decimal. `what` names it in an error.
uint64_t parse_count(std::string_view what, std::string_view text, uint64_t least = 0,
                     uint64_t most = std::numeric_limits<int64_t>::max());

/// Empty unless the text is a number, and no more.
std::optional<double> parse_real(std::string_view text);

using Assignments = std::map<std::string, std::string>;

/// The text of each value in `M=128,N=768`. Spaces may stand round each part, and in place of the
/// commas.
Assignments split_sizes(std::string_view text);

/// The same, where each value is a whole number.
Sizes parse_sizes(std::string_view text);

/// The `index`th of `count` parts of a plan.
struct Shard {
  size_t index = 0;
  size_t count = 1;
};

/// `0/4` to `3/4`.
Shard parse_shard(std::string_view text);

/// Adds one `NAME=VALUE` that was given to `flag`. The name must be new.
void add_assignment(Assignments& assignments, std::string_view flag, std::string_view text);

/// A 0-d array that holds the number, which the type must have room for.
Array parse_scalar(Type type, std::string_view text);

}  // namespace strop::cli
