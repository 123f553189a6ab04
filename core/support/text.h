#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace strop {

/// 32 hexadecimal digits that stand for `bytes`. Databases store them, so they never change.
std::string digest(std::string_view bytes);

std::string join(const std::vector<std::string>& items, std::string_view separator = ", ");

/// "`a`, `b` and `c`", or "none", for listing the legal choices in an error.
std::string quoted_list(const std::vector<std::string>& names);

}  // namespace strop
