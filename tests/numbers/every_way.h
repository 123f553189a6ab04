#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/interp/interpreter.h"
#include "tests/numbers/oracle.h"

namespace strop {

/// Outputs that each have an expression in `i`, and the values that they must come to.
class Batch {
 public:
  /// All inputs have one length.
  explicit Batch(NamedArrays inputs) : inputs_(std::move(inputs)) {}

  void add(const std::string& expression, std::vector<Exact> expected);

  /// Compiles scalar and vector code for every instruction set, and expects it to need no symbol
  /// but the C library's. Runs what this machine can, and the interpreter; or else `run_on_gpu`.
  void check() const;

 private:
  struct Output {
    std::string expression;
    std::vector<Exact> expected;
  };

  Program program() const;
  void check_code(const Program& program, const std::string& isa, bool vectorized) const;
  void check_results(const NamedArrays& results) const;
  void check_interpreter(const Program& program) const;
  std::string describe(const Output& output, int64_t offset) const;

  NamedArrays inputs_;
  std::vector<Output> outputs_;
};

std::vector<std::string> undefined_symbols(const std::string& object);

/// Runs object code for the program on outputs filled with poison, and returns all parameters.
NamedArrays run_object(const std::string& object, const Program& program, NamedArrays arrays);

/// Whether STROP_TEST_TARGET names a GPU: `cuda`, which is emulated, or `opencl`, which is PoCL.
bool tests_gpu();

/// As `run_object`, on one thread of that GPU.
NamedArrays run_on_gpu(const Program& program, NamedArrays arrays);

}  // namespace strop
