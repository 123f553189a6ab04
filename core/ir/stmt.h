#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/ir/expr.h"

namespace strop {

struct StmtNode;

/// An immutable statement. A program's effects are made of Block, For, When, While, Bind, Assign
/// and Allocate, and the loop IR of all but Assign. There are no jumps: front ends set flags
/// instead.
using Stmt = std::shared_ptr<const StmtNode>;

/// A Block or a Thread loop is bound to one dimension of a launch, and begins at 0. Each block or
/// thread runs the one iteration of its own index, if the loop has it. What is not inside such a
/// loop is run by all the blocks or threads along that dimension.
enum class LoopKind : uint8_t { Serial, Parallel, Unrolled, Vector, Block, Thread };

/// Whether such a loop becomes straight-line code.
constexpr bool is_static(LoopKind kind) {
  return kind == LoopKind::Unrolled || kind == LoopKind::Vector;
}

constexpr bool has_capacity(LoopKind kind) { return is_static(kind) || kind == LoopKind::Thread; }

struct Block {
  std::vector<Stmt> statements;
};

/// Runs `body` for `var` in [begin, end). Every kind means the same as a serial loop.
struct For {
  Var var{};
  Index begin;
  Index end;
  LoopKind kind = LoopKind::Serial;
  int64_t capacity = 0;  ///< Unrolled, vector and thread loops begin at 0, and end by this.
  int64_t width = 1;     ///< Iterations at a time: a vector's lanes, or a serial loop's unrolling.
  int dimension = 0;     ///< Of a Block or a Thread loop: 0, 1 or 2 for x, y or z.
  Stmt body;
};

/// Runs `then` if `slack >= 0`.
struct If {
  Index slack;
  Stmt then;
  Stmt otherwise;
};

/// Branches on data.
struct When {
  Expr condition;
  Stmt then;
  Stmt otherwise;
};

struct While {
  Expr condition;
  Stmt body;
};

/// Lets indices depend on data: while `body` runs, `var` is the int64 that `value` had on entry.
struct Bind {
  Var var{};
  Expr value;
  Stmt body;
};

/// Writes the element that `place`, a Load or a Gather, would read.
struct Assign {
  Expr place;
  Expr value;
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

/// Runs `body` on a GPU, once earlier launches have ended. An empty grid runs nothing.
/// Round a launch there are only Block, If and Allocate, in size symbols and of device memory.
struct Launch {
  std::string name;
  std::array<Index, 3> grid{1, 1, 1};
  std::array<int64_t, 3> block{1, 1, 1};
  std::map<TensorId, int64_t> shared;  ///< Where each shared buffer starts: a multiple of 16 bytes.
  int64_t shared_bytes = 0;
  Stmt body;
};

/// What a GPU does that loads and stores cannot say.
struct Intrinsic {
  enum class Kind : uint8_t {
    /// The whole block gets here, and then sees its own earlier writes to any memory.
    Barrier,
    /// (to, from): `number` consecutive elements, a power of two. An address in shared or private
    /// memory is aligned to as many elements; one in device memory may not be.
    Copy,
    /// The same, of 16 bytes, from device to shared memory. It may be under way until awaited.
    AsyncCopy,
    /// Ends the thread's current group of asynchronous copies, which may be empty.
    CommitCopies,
    /// Waits until at most the thread's latest `number` groups are under way.
    AwaitCopies,
    /// (to, from): an element of the lane whose index is this one's xor `number`. A whole subgroup.
    Shuffle,
    /// (to, from): PTX's `ldmatrix.m8n8.x4.b16` into 16 bytes, `.trans` if `number` is 1.
    LoadMatrices,
    /// (sums, a, b): PTX's `mma.row.col`, adding to 4 float32 the product of fragments of 16 and of
    /// 8 bytes: `m16n8k16` of float16 or bfloat16, or `m16n8k8` of float32 that hold TF32.
    MultiplyMatrices,
  };
  struct Address {
    TensorId buffer{};
    Index offset;
  };

  Kind kind = Kind::Barrier;
  std::vector<Address> addresses;
  int64_t number = 0;
};

struct StmtNode {
  std::variant<Block, For, If, When, While, Bind, Assign, Store, Allocate, Prefetch, Transpose,
               Launch, Intrinsic>
      node;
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
Stmt when(Expr condition, Stmt then, Stmt otherwise = block({}));
bool is_empty(const Stmt& stmt);

void for_each_child(const Stmt& stmt, const std::function<void(const Stmt&)>& visitor);
Stmt map_children(const Stmt& stmt, const std::function<Stmt(const Stmt&)>& map);

/// Calls `visitor` on the statement and on all those nested in it, outermost first.
void visit(const Stmt& stmt, const std::function<void(const Stmt&)>& visitor);

/// Whether `test` holds for the statement, or for any that is nested in it.
bool any_nested(const Stmt& stmt, const std::function<bool(const Stmt&)>& test);

// "Own" parts are those of the statement itself, and not of those nested in it.
std::vector<Expr> own_expressions(const Stmt& stmt);
Stmt map_own_expressions(const Stmt& stmt, const std::function<Expr(const Expr&)>& map);
Stmt map_own_indices(const Stmt& stmt, const std::function<Index(const Index&)>& map);

Stmt map_expressions(const Stmt& stmt, const std::function<Expr(const Expr&)>& map);
Stmt substitute(const Stmt& stmt, const Substitution& values);

}  // namespace strop
