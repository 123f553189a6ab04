#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/interp/interpreter.h"
#include "core/ir/program.h"
#include "measure/arguments.h"
#include "measure/filter.h"
#include "measure/plain_run.h"

namespace strop {

/// What the references for one workload share: the program, and its plain runs once compiled.
class ReferenceProgram {
 public:
  ReferenceProgram(const Program& program, Sizes sizes);

  /// Specialized for the sizes.
  const Program& program() const { return program_; }
  const Sizes& sizes() const { return sizes_; }

  const PlainRun& in_double_precision();
  const PlainRun& in_own_types();

 private:
  Program program_;
  Sizes sizes_;
  std::optional<PlainRun> in_double_precision_;
  std::optional<PlainRun> in_own_types_;
};

/// How a candidate's outputs compare with the reference.
struct Comparison {
  std::optional<std::string> fault;
  double worst_error = 0;  ///< As a share of the tolerance, over the elements that were judged.
};

/// The right outputs for one set of inputs. The interpreter is the sole judge of an element. A
/// filter, which is cheap, spares it the elements that are plainly right.
class Reference {
 public:
  /// `source` and `inputs` must outlive it. Throws DataError if the program has no result on these
  /// inputs, and InternalError if the compiled program and the interpreter disagree.
  Reference(ReferenceProgram& source, const Inputs& inputs, SumBound sum_bound,
            SumRounding sum_rounding, uint64_t seed);

  /// Fills the outputs that the kernel does not read with wrong values.
  void poison(const Arguments& arguments) const;

  /// Whether rounding may take a correct kernel's subscript out of range.
  bool may_fail();

  /// Looks for the first wrong element.
  Comparison compare(const Arguments& arguments);

 private:
  struct Output {
    size_t position = 0;  ///< Among the parameters.
    TensorId tensor{};
    std::vector<int64_t> sample_offsets;
    std::vector<Estimate> samples;
    Filter filter;
  };

  void take_samples(Output& output, uint64_t seed);
  void filter_by_plain_run(ReferenceProgram& source, const Inputs& inputs);
  void build_filters(const NamedArrays& expected);
  std::optional<std::string> find_bad_filter();
  void compare_output(const Output& output, const std::byte* actual, Comparison& comparison);
  void judge(const Output& output, const std::byte* actual, int64_t offset, Comparison& comparison);
  std::string describe(const Output& output, int64_t offset, const std::string& finding);

  const Program* program_;
  Interpreter interpreter_;
  std::vector<Output> outputs_;
};

}  // namespace strop
