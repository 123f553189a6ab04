#pragma once

#include "core/ir/array.h"
#include "core/ir/program.h"

namespace strop {

/// The program with every float turned into a float64. Constants keep their values, and a cast
/// that rounds still does.
Program widen(const Program& program);

/// `Array::to`, with a fast path between float32 and float64.
Array with_type(const Array& array, Type type);

}  // namespace strop
