#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/stage.h"

namespace strop {

class Array;

/// One version of a dense row-major tensor. It is given by the caller, a constant, the result of
/// one stage, or local to the statements of one.
struct Tensor {
  std::string name;  ///< Unique in its program. Versions of `Y` before the last are `Y.0`, `Y.1`...
  Type type;
  std::vector<Index> shape;  ///< In size symbols, and never negative.
  std::shared_ptr<const Array> constant;
};

/// An argument of the kernel. An output that the kernel folds into has both tensors.
struct Parameter {
  std::string name;
  std::optional<TensorId> read;     ///< What the caller's memory holds on entry.
  std::optional<TensorId> written;  ///< What it holds on return.
  bool scalar = false;              ///< Passed by value in C; here, a 0-d tensor.
  bool constant = false;            ///< Set by `with_constant_inputs`, and never serialized.

  TensorId tensor() const { return written ? *written : read.value(); }
};

/// A condition on the sizes, `slack >= 0`, that keeps the reads in bounds.
struct Requirement {
  Index slack;
  std::string message;  ///< What goes wrong if it fails, for the user.
};

/// What a kernel computes, with no word on how: an acyclic graph of stages.
/// While its requirements hold, every Load that is evaluated is in bounds.
struct Program {
  std::string name;
  std::vector<std::string> var_names;  ///< By Var.
  std::vector<Var> sizes;              ///< The size symbols, in order of first appearance.
  std::vector<Tensor> tensors;         ///< By TensorId.
  std::vector<Parameter> parameters;   ///< In the order of a call.
  std::vector<Stage> stages;           ///< Producers before consumers.
  std::vector<Requirement> requirements;

  Var add_var(std::string var_name);
  TensorId add_tensor(Tensor tensor);

  const std::string& name_of(Var var) const { return var_names.at(static_cast<size_t>(var)); }
  const Tensor& tensor(TensorId id) const { return tensors.at(static_cast<size_t>(id)); }

  /// The stage that defines the tensor. Null for an input, a constant or a local.
  const Stage* producer(TensorId id) const;
  bool is_output(TensorId id) const;
  bool has_output(const Stage& stage) const;

  /// The type that sets how many lanes the stage's vectors have.
  Type lane_type(const Stage& stage) const { return tensor(stage.id()).type; }
};

/// Values of size symbols, by name.
using Sizes = std::map<std::string, int64_t>;

/// Replaces the given size symbols, which may be only some, by constants. `Program::sizes` stays as
/// it is, and so does the calling convention. Throws InputError for an unknown name, a negative
/// size, a tensor too large to address, or a requirement that fails.
Program specialize(const Program& program, const Sizes& sizes);

/// The values in the order of `Program::sizes`. Throws InputError naming those that are missing.
std::vector<int64_t> size_values(const Program& program, const Sizes& sizes);

/// The shape of a tensor of a fully specialized program.
std::vector<int64_t> constant_shape(const Tensor& tensor);

/// The work in one call of a fully specialized program.
struct Work {
  double operations = 0;  ///< Arithmetic on data; a multiply-add is two.
  double bytes = 0;       ///< The parameters' memory, counted once a read and once a write.
};
Work count_work(const Program& program);

}  // namespace strop
