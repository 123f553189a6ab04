// Names that have a meaning wherever the user gives them none. None of them is reserved.
#pragma once

#include <optional>
#include <string_view>

#include "core/ir/type.h"

namespace strop::notation {

constexpr std::string_view kTypesHint =
    "the types are bool, int8 to int64, uint8 to uint64, half, bfloat16, float and double, and "
    "others such as int13 and fixed24_10";

/// The type of a name that `parse_type` knows, or of one that Tensor Comprehensions takes from C.
std::optional<Type> type_named(std::string_view name);

/// For a function of CUDA that Tensor Comprehensions has and Strop lacks: what to do without it.
std::optional<std::string_view> advice_for_cuda_function(std::string_view name);

/// What to write in place of a keyword, a function or a constant that other languages have.
std::optional<std::string_view> advice_for_keyword(std::string_view word);
std::optional<std::string_view> advice_for_function(std::string_view name);
std::optional<std::string_view> advice_for_constant(std::string_view name);

}  // namespace strop::notation
