#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/ir/stmt.h"

namespace strop {

class Array;

/// What lies past a vector loop's end, in a buffer that the loop walks element by element.
enum class Padding : uint8_t {
  None,     ///< Memory that must not be touched.
  Scratch,  ///< Room for whole vectors, holding nothing of value.
  Kept,     ///< Room for whole vectors, whose values must survive.
};

/// Where a buffer lies on a GPU. A processor has only the first.
enum class Memory : uint8_t {
  Device,
  Argument,  ///< A scalar parameter, which a launch passes by value.
  Shared,    ///< One copy for each block.
  Private,   ///< One copy for each thread, of a small constant size.
};

struct Buffer {
  std::string name;
  Type type;
  Index size;  ///< In elements, and in size symbols alone.
  Padding padding = Padding::None;
  std::shared_ptr<const Array> constant;  ///< If it is part of the code, and never allocated.
  Memory memory = Memory::Device;
};

/// A kernel as loops over flat buffers. A Load has one subscript, an offset. A Gather holds an
/// Indirection.
struct Function {
  std::string name;
  std::vector<std::string> var_names;  ///< By Var.
  std::vector<Var> sizes;
  std::vector<Buffer> buffers;       ///< By TensorId.
  std::vector<TensorId> parameters;  ///< In the order of the program's.
  std::vector<Index> requirements;   ///< It runs only if each is non-negative.
  Stmt body;

  /// The buffers that outlive a call. `packing` fills them once from the constant inputs, which
  /// `body` then never reads. It uses no size but those in the shapes of these inputs.
  std::vector<TensorId> packed;
  Stmt packing;  ///< Null if no input is constant.

  Var add_var(std::string var_name);
  TensorId add_buffer(Buffer buffer);
  const Buffer& buffer(TensorId id) const { return buffers.at(static_cast<size_t>(id)); }
};

/// An offset that depends on data: `offset` plus each position times its stride. A position outside
/// [0, extent) is a Fault, and nothing is read.
struct Indirection {
  struct Term {
    Expr position;
    Index extent;
    Index stride;
  };
  Index offset;
  std::vector<Term> terms;
};

Expr indirect_load(Type type, TensorId buffer, const Indirection& indirection);
Indirection indirection_of(const ExprNode& gather);

}  // namespace strop
