// NumPy's file format for one array.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/ir/array.h"

namespace strop::cli {

/// Reads versions 1 to 3, in either byte order and either memory order.
/// Throws InputError, which blames `name`, for anything else or for a type that Strop lacks.
Array decode_npy(std::string_view bytes, const std::string& name);

/// A version 1 file, row-major and in this machine's byte order, of the array's `numpy_type`.
std::string encode_npy(const Array& array);

/// As Python writes a tuple: `()`, `(3,)`, `(3, 4)`.
std::string format_shape(const std::vector<int64_t>& shape);

}  // namespace strop::cli
