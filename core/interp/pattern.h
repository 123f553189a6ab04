#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/ir/array.h"
#include "core/ir/program.h"

namespace strop {

/// The elements of a tensor of any size, as a few values that repeat.
struct DataPattern {
  Array values;
  int64_t run = 1;  ///< How many elements in a row have each value.

  /// Which value the element at that row-major offset has.
  int64_t position(int64_t offset) const { return offset / run % values.size(); }
};

/// By the name of the parameter that they belong to.
using DataPatterns = std::map<std::string, DataPattern>;

/// Of a tensor of a fully specialized program.
inline int64_t count_elements(const Tensor& tensor) {
  int64_t count = 1;
  for (const int64_t extent : constant_shape(tensor)) count *= extent;
  return count;
}

}  // namespace strop
