#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "core/interp/estimate.h"
#include "core/interp/fold.h"
#include "core/ir/array.h"
#include "core/ir/program.h"

namespace strop {

/// Arrays by the name of the parameter that they belong to.
using NamedArrays = std::map<std::string, Array>;

/// The reference for what a program means: floats in double precision, integers exactly.
///
/// It shares no code with scheduling, lowering or code generation. It computes an element when
/// asked, along with only those that it depends on, and remembers them all.
class Interpreter {
 public:
  /// `inputs` has an array for each parameter that the program reads. It and `program` must outlive
  /// the interpreter. Throws InputError if an input or a size is missing or does not fit.
  Interpreter(const Program& program, const Sizes& sizes, const NamedArrays& inputs,
              SumBound sum_bound = SumBound::Rigorous);
  Interpreter(Interpreter&&) noexcept;
  Interpreter& operator=(Interpreter&&) noexcept;
  ~Interpreter();

  /// The element at a row-major offset. Throws InternalError if the program reads out of bounds.
  Estimate element(TensorId tensor, int64_t offset);

  /// Every element, rounded to the tensor's type.
  Array whole(TensorId tensor);

  /// The operations evaluated so far: a measure of time that does not depend on the machine.
  int64_t steps() const;

 private:
  class Evaluator;
  std::unique_ptr<Evaluator> evaluator_;
};

/// All the outputs of one call.
NamedArrays interpret(const Program& program, const Sizes& sizes, const NamedArrays& inputs);

/// Throws InputError unless `array` has that type and shape.
void require_layout(const std::string& name, const Array& array, Type type,
                    const std::vector<int64_t>& shape);

}  // namespace strop
