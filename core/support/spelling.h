#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace strop {

/// The end of an error about a name that is none of the `choices`: "did you mean `weight`?" if one
/// is near it, and else "the choices are `a` and `b`".
std::string suggest(std::string_view typed, const std::vector<std::string>& choices);

}  // namespace strop
