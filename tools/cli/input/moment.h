// Moments as a wall clock shows them, in the time zone of the process.
#pragma once

#include <ctime>
#include <string>
#include <string_view>

namespace strop::cli {

/// From `07:00`, `07:00:30`, `7am` or `7:30 pm`: the first moment after `now` at which the clock
/// reaches that time, or jumps over it. After a date, as in `2030-01-31 07:00`, it is that day's,
/// even if it has passed. `@N` is N seconds from the epoch. Throws InputError for anything else.
std::time_t parse_moment(std::string_view text, std::time_t now);

/// `2030-01-31 07:00:00`, which parse_moment reads.
std::string format_moment(std::time_t moment);

}  // namespace strop::cli
