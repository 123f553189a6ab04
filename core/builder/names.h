#pragma once

#include <set>
#include <string>
#include <string_view>

namespace strop::builder {

/// Throws InputError unless C and the text of a schedule can both spell the name.
void require_name(std::string_view name);

/// Hands out distinct names.
class Names {
 public:
  /// `wanted` if it is free, or else the first of `wanted_1`, `wanted_2`... that is.
  std::string claim(const std::string& wanted);

 private:
  std::set<std::string> taken_;
};

}  // namespace strop::builder
