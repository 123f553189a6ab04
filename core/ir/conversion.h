// Between a kernel's types and those of NumPy and of flags, which lack bfloat16, fixed point and
// odd widths.
#pragma once

#include <string>

#include "core/ir/array.h"

namespace strop {

/// The type itself if NumPy has it, or else float32, float64 or int64.
Type numpy_type(Type type);

/// Whether a cast of the number would neither wrap, saturate nor overflow.
bool is_in_range(const Number& number, Type type);

/// Whether an array of the type `given` may stand for a tensor of the type `wanted`.
bool can_convert(Type given, Type wanted);

/// Casts the array that `name` stands for. Throws InputError if an element is out of range.
Array convert_values(Array array, Type type, const std::string& name);

}  // namespace strop
