#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/ir/program.h"

namespace strop {

struct StmtNode;

/// An immutable statement of the loop IR. Here every load and store has one subscript, an offset.
using Stmt = std::shared_ptr<const StmtNode>;

enum class LoopKind : uint8_t { Serial, Parallel, Unrolled, Vector };

/// Whether such a loop becomes straight-line code.
constexpr bool is_static(LoopKind kind) {
  return kind == LoopKind::Unrolled || kind == LoopKind::Vector;
}

struct Block {
  std::vector<Stmt> statements;
};

/// Runs `body` for `var` in [begin, end). Every kind means the same as a serial loop.
struct For {
  Var var{};
  Index begin;
  Index end;
  LoopKind kind = LoopKind::Serial;
  int64_t capacity = 0;  ///< Unrolled and vector loops begin at 0, and `end` never exceeds this.
  int64_t width = 1;     ///< Iterations at a time: a vector's lanes, or a serial loop's unrolling.
  Stmt body;
};

/// Runs `then` if `slack >= 0`.
struct If {
  Index slack;
  Stmt then;
  Stmt otherwise;
};

struct Store {
  TensorId buffer{};
  Index offset;
  Expr value;
};

/// Gives `buffer` uninitialized memory while `body` runs.
struct Allocate {
  TensorId buffer{};
  Stmt body;
};

/// A hint, which may point outside the buffer.
struct Prefetch {
  TensorId buffer{};
  Index offset;
  bool distant = false;  ///< Not needed soon, so it should stay out of the nearest cache.
};

/// Copies a square block through registers: row i of `from` becomes column i of `to`.
struct Transpose {
  struct Rows {
    TensorId buffer{};
    Index offset;
    Index stride;
  };
  Rows to;
  Rows from;
  int64_t size = 0;  ///< A power of two.
};

struct StmtNode {
  std::variant<Block, For, If, Store, Allocate, Prefetch, Transpose> node;
};

/// What lies past a vector loop's end, in a buffer that the loop walks element by element.
enum class Padding : uint8_t {
  None,     ///< Memory that must not be touched.
  Scratch,  ///< Room for whole vectors, holding nothing of value.
  Kept,     ///< Room for whole vectors, whose values must survive.
};

struct Buffer {
  std::string name;
  Type type;
  Index size;  ///< In elements, and in size symbols alone.
  Padding padding = Padding::None;
};

/// A kernel as loops over flat buffers.
struct Function {
  std::string name;
  std::vector<std::string> var_names;  ///< By Var.
  std::vector<Var> sizes;
  std::vector<Buffer> buffers;       ///< By TensorId.
  std::vector<TensorId> parameters;  ///< In the order of the program's.
  std::vector<Index> requirements;   ///< It runs only if each is non-negative.
  Stmt body;

  Var add_var(std::string var_name);
  TensorId add_buffer(Buffer buffer);
  const Buffer& buffer(TensorId id) const { return buffers.at(static_cast<size_t>(id)); }
};

template <typename Node>
Stmt make_stmt(Node node) {
  return std::make_shared<const StmtNode>(StmtNode{std::move(node)});
}

/// The statement as a `Node`, or null if it is something else.
template <typename Node>
const Node* as(const Stmt& stmt) {
  return std::get_if<Node>(&stmt->node);
}

Stmt serial_loop(Var var, Index begin, Index end, Stmt body);

/// Flattens nested blocks. A single statement stands for itself.
Stmt block(const std::vector<Stmt>& statements);
Stmt if_then(Index slack, Stmt then, Stmt otherwise = block({}));
bool is_empty(const Stmt& stmt);

void for_each_child(const Stmt& stmt, const std::function<void(const Stmt&)>& visitor);
Stmt map_children(const Stmt& stmt, const std::function<Stmt(const Stmt&)>& map);

/// Replaces the indices of this statement itself, and not of those nested in it.
Stmt map_own_indices(const Stmt& stmt, const std::function<Index(const Index&)>& map);
Stmt substitute(const Stmt& stmt, const Substitution& values);

}  // namespace strop
