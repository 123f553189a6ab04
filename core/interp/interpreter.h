#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "core/interp/data_error.h"
#include "core/interp/estimate.h"
#include "core/interp/fold.h"
#include "core/ir/array.h"
#include "core/ir/program.h"

namespace strop {

namespace interp {
class Evaluator;
}

/// Arrays by the name of the parameter that they belong to.
using NamedArrays = std::map<std::string, Array>;

/// About how often a reducer with a merge folds each input, at the most, to bound its result.
inline constexpr int kMostReducerPasses = 16;

/// The reference for what a program means: floats in double precision, integers exactly.
///
/// It shares no code with scheduling, lowering or code generation. It computes an element when
/// asked, along with only those that it depends on, and remembers them all. Any member
/// that computes may throw DataError, after which the interpreter is of no more use.
class Interpreter {
 public:
  /// `inputs` has an array for each parameter that the program reads. It and `program` must outlive
  /// the interpreter. Throws InputError if an input or a size is missing or does not fit.
  Interpreter(const Program& program, const Sizes& sizes, const NamedArrays& inputs,
              SumBound sum_bound = SumBound::Rigorous,
              SumRounding sum_rounding = SumRounding::Nearest);
  Interpreter(Interpreter&&) noexcept;
  Interpreter& operator=(Interpreter&&) noexcept;
  ~Interpreter();

  /// The element at a row-major offset. Throws InternalError if a Load is out of bounds, or reads
  /// an element that has no value yet.
  Estimate element(TensorId tensor, int64_t offset);

  /// Every element, rounded to the tensor's type.
  Array whole(TensorId tensor);

  /// Throws DataError if any stage has no result on these inputs, even for an element that no
  /// output needs. It skips the work that cannot fail.
  void check_data();

  /// Whether rounding may take a correct kernel out of range, in what was computed so far.
  bool may_fail() const;

  /// The operations evaluated so far: a measure of time that does not depend on the machine.
  int64_t steps() const;

 private:
  std::unique_ptr<interp::Evaluator> evaluator_;
};

/// All the outputs of one call. Throws DataError if it has none.
NamedArrays interpret(const Program& program, const Sizes& sizes, const NamedArrays& inputs);

/// Throws the DataError that explains why a kernel failed, if a few seconds' search finds one.
void diagnose_failure(const Program& program, const Sizes& sizes, const NamedArrays& inputs);

/// Throws InputError unless `array` has that type and shape.
void require_layout(const std::string& name, const Array& array, Type type,
                    const std::vector<int64_t>& shape);

}  // namespace strop
