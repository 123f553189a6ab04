#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "core/target/target.h"
#include "tools/bench/cases.h"

namespace strop::bench {

using Shape = std::vector<int64_t>;
using Floats = std::shared_ptr<float>;

/// Zeros that start on a cache line.
Floats allocate_floats(size_t count);

/// A case or a workload on one target, with the tensors that all contenders share.
class Problem {
 public:
  /// Reads an example's file from under the current folder.
  Problem(const Case& item, const Target& target);

  /// `defines` are those that the program was made with, and tell the peers what it computes.
  Problem(Program symbolic, Sizes sizes, Defines defines, const Target& target);

  const Target& target() const { return target_; }

  /// Specialized to the case's sizes.
  const Program& program() const { return program_; }
  const Program& symbolic_program() const { return symbolic_; }
  const std::string& operation() const { return program_.name; }

  int64_t size(const std::string& symbol) const { return sizes_.at(symbol); }
  std::vector<int64_t> size_values() const { return strop::size_values(program_, sizes_); }

  /// A parameter of the op, or nothing if the case does not set it.
  std::string variant(const std::string& name) const;

  /// A whole-number parameter of the op, if the case sets it.
  int64_t parameter(const std::string& name, int64_t otherwise) const;

  // Tensors are in the order of the kernel's signature, in which the output is last.
  std::vector<void*> tensors() const;
  float* input(size_t position) const { return tensors_.at(position).get(); }
  std::span<float> output() const;
  bool is_constant(size_t position) const;
  Shape shape(size_t position) const;
  Shape output_shape() const { return shape(tensors_.size() - 1); }

 private:
  Target target_;
  Sizes sizes_;
  Defines defines_;
  Program symbolic_;
  Program program_;
  std::vector<Floats> tensors_;
};

}  // namespace strop::bench
