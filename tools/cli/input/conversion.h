// Between a kernel's types and those of files and flags, which lack bfloat16, fixed point and odd
// widths.
#pragma once

#include <string>

#include "core/ir/array.h"

namespace strop::cli {

/// The type itself if NumPy has it, or else float32, float64 or int64.
Type numpy_type(Type type);

/// Whether a cast of the number would neither wrap, saturate nor overflow.
bool is_in_range(const Number& number, Type type);

/// Whether a file of the type `given` may stand for a tensor of the type `wanted`.
bool can_convert(Type given, Type wanted);

/// Casts the contents of the file `name`. Throws InputError if an element is out of range.
Array convert_file(Array array, Type type, const std::string& name);

}  // namespace strop::cli
