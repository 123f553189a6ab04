#include "core/codegen/gpu/graph.h"

#include <algorithm>
#include <bit>
#include <iterator>

#include "core/ir/function.h"

namespace strop::gpu_source {

std::set<Graph::Id> Graph::always_evaluated(Id id) const {
  std::set<Id> marked;
  mark_evaluated(id, marked);
  return marked;
}

Graph::Id Graph::add(const Expr& expr) {
  std::vector<Id> operands;
  std::vector<Index> indices = expr->indices;
  if (expr->op == Op::Gather) {
    const Indirection indirection = indirection_of(*expr);
    indices.push_back(indirection.offset);
    for (const auto& [position, extent, stride] : indirection.terms) {
      operands.push_back(add(position));
      indices.insert(indices.end(), {extent, stride});
    }
  } else {
    for (const Expr& operand : expr->operands) operands.push_back(add(operand));
  }
  const Label label(expr->op, expr->type.kind, expr->type.bits, expr->tensor, expr->builtin,
                    std::bit_cast<uint64_t>(expr->real), expr->integer);
  const auto [entry, is_new] = ids_.try_emplace({label, operands, indices}, nodes_.size());
  if (is_new) nodes_.push_back({expr, operands});
  return entry->second;
}

void Graph::mark_evaluated(Id id, std::set<Id>& marked) const {
  if (!marked.insert(id).second) return;
  const auto& [expr, operands] = nodes_[id];
  if (!is_conditional(expr->op)) {
    for (const Id operand : operands) mark_evaluated(operand, marked);
    return;
  }
  mark_evaluated(operands[0], marked);
  if (expr->op == Op::Select) {
    std::ranges::set_intersection(always_evaluated(operands[1]), always_evaluated(operands[2]),
                                  std::inserter(marked, marked.end()));
  }
}

}  // namespace strop::gpu_source
