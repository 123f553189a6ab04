#include "core/lower/flatten.h"

#include <ranges>

namespace strop {
namespace {

Expr flatten_gather(const ExprNode& node, const Storage& storage) {
  Indirection indirection;
  Expr inside = raw_constant(Type::boolean(), 1);
  Index stride = 1;
  for (size_t d = node.operands.size(); d-- > 0;) {
    const Index& extent = storage.shape[d];
    if (const std::optional<Index> subscript = as_index(node.operands[d])) {
      indirection.offset = indirection.offset + (*subscript * stride);
      inside = binary(Op::And, inside, is_within(*subscript, extent));
    } else {
      indirection.terms.push_back({node.operands[d], extent, stride});
    }
    stride = stride * extent;
  }
  return select(inside,
                indirection.terms.empty() ? load(node.type, storage.buffer, {indirection.offset})
                                          : indirect_load(node.type, storage.buffer, indirection),
                fault(node.type));
}

/// Binds the subscripts that depend on data, and stores only if all are in range.
Stmt checked_store(const ExprNode& place, const Expr& value, const Storages& storages,
                   Function& function) {
  std::vector<Index> subscripts;
  std::vector<Bind> bindings;
  for (const Expr& subscript : place.operands) {
    if (const std::optional<Index> index = as_index(subscript)) {
      subscripts.push_back(*index);
      continue;
    }
    const Var var = function.add_var("at" + std::to_string(subscripts.size()));
    bindings.push_back({var, flatten(subscript, storages)});
    subscripts.emplace_back(var);
  }
  const Storage& storage = storages.at(place.tensor);
  Stmt stmt = when(binary(Op::Or, storage.holds(subscripts), fault(Type::boolean())),
                   make_stmt(Store{storage.buffer, storage.offset(subscripts), value}));
  for (const Bind& bind : std::views::reverse(bindings)) {
    stmt = make_stmt(Bind{bind.var, bind.value, stmt});
  }
  return stmt;
}

Stmt flatten_assign(const Assign& assign, const Storages& storages, Function& function) {
  const Expr value = flatten(assign.value, storages);
  const ExprNode& place = *assign.place;
  if (place.op == Op::Gather) return checked_store(place, value, storages, function);
  const Storage& storage = storages.at(place.tensor);
  return make_stmt(Store{storage.buffer, storage.offset(place.indices), value});
}

}  // namespace

Expr flatten_access(const Expr& node, const Storages& storages) {
  if (!is_access(node)) return node;
  const Storage& storage = storages.at(node->tensor);
  if (node->op == Op::Gather) return flatten_gather(*node, storage);
  return load(node->type, storage.buffer, {storage.offset(node->indices)});
}

Expr flatten(const Expr& expr, const Storages& storages) {
  return rewrite(expr, [&](const Expr& node) { return flatten_access(node, storages); });
}

Stmt flatten(const Stmt& stmt, const Storages& storages, Function& function) {
  if (const auto* assign = as<Assign>(stmt)) return flatten_assign(*assign, storages, function);
  Stmt head = map_own_expressions(stmt, [&](const Expr& expr) { return flatten(expr, storages); });
  if (const auto* local = as<Allocate>(stmt)) {
    head = make_stmt(Allocate{storages.at(local->buffer).buffer, local->body});
  }
  // The passes learn facts from an If, and none from a When.
  if (const auto* branch = as<When>(stmt);
      branch != nullptr && branch->condition->op == Op::NonNegative) {
    head = make_stmt(If{branch->condition->indices[0], branch->then, branch->otherwise});
  }
  return map_children(head, [&](const Stmt& child) { return flatten(child, storages, function); });
}

}  // namespace strop
