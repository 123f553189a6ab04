#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "core/ir/expr.h"

namespace strop::gpu_source {

/// An expression in which equal parts are one node. A node's id is greater than its operands'.
class Graph {
 public:
  using Id = size_t;

  struct Node {
    Expr expr;
    std::vector<Id> operands;  ///< Of a Gather, only the positions.
  };

  explicit Graph(const Expr& expr) : root_(add(expr)) {}

  Id root() const { return root_; }
  const Node& operator[](Id id) const { return nodes_[id]; }

  /// The nodes that are evaluated whenever `id` is, whichever way its conditions go.
  std::set<Id> always_evaluated(Id id) const;

 private:
  /// All of a node but its operands and indices.
  using Label = std::tuple<Op, Type::Kind, int, TensorId, const Builtin*, uint64_t, int64_t>;

  Id add(const Expr& expr);
  void mark_evaluated(Id id, std::set<Id>& marked) const;

  std::vector<Node> nodes_;
  std::map<std::tuple<Label, std::vector<Id>, std::vector<Index>>, Id> ids_;
  Id root_;
};

/// Whether the first operand decides which of the others are evaluated.
inline bool is_conditional(Op op) { return op == Op::And || op == Op::Or || op == Op::Select; }

}  // namespace strop::gpu_source
