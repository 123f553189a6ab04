#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/compile/kernel.h"
#include "core/interp/interpreter.h"
#include "core/ir/program.h"

namespace strop {

/// A program compiled with a fixed, untuned schedule, to produce outputs that are too large to
/// interpret. It is made by the compiler under test, so nothing it says is taken on trust.
class PlainRun {
 public:
  /// `program` is specialized for `sizes`.
  PlainRun(Program program, const Sizes& sizes);

  /// The outputs, unless a subscript is out of range. An input whose type differs from its
  /// parameter's is converted.
  std::optional<NamedArrays> operator()(const NamedArrays& inputs) const;

 private:
  Program program_;
  std::vector<int64_t> sizes_;
  Kernel kernel_;
};

}  // namespace strop
