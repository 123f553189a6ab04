#pragma once

#include <string_view>

namespace strop {

/// Seconds, from `90s`, `2m`, `90min`, `1.5h` or `1h30m`. A number alone counts seconds.
/// Throws an InputError that quotes the text and names the cause.
double parse_duration(std::string_view text);

}  // namespace strop
