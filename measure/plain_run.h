#pragma once

#include <cstdint>
#include <vector>

#include "core/compile/kernel.h"
#include "core/interp/interpreter.h"
#include "core/ir/program.h"

namespace strop {

/// The program with every float32 turned into a float64. Constants keep their values.
Program widen(const Program& program);

/// A program compiled with a fixed, untuned schedule, to produce outputs that are too large to
/// interpret. It is made by the compiler under test, so nothing it says is taken on trust.
class PlainRun {
 public:
  /// `program` is specialized for `sizes`.
  PlainRun(Program program, const Sizes& sizes);

  /// The outputs. An input whose type differs from its parameter's is converted.
  NamedArrays operator()(const NamedArrays& inputs) const;

 private:
  Program program_;
  std::vector<int64_t> sizes_;
  Kernel kernel_;
};

/// A copy of an array in the same type, or in the other of float32 and float64.
Array with_type(const Array& array, Type type);

}  // namespace strop
