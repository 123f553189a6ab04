#include "core/ir/stmt.h"

#include <algorithm>
#include <utility>

#include "core/support/overloaded.h"

namespace strop {
namespace {

template <typename Node>
concept HasBody = requires(Node node) { node.body; };

template <typename Node>
concept HasArms = requires(Node node) { node.otherwise; };

}  // namespace

Stmt serial_loop(Var var, Index begin, Index end, Stmt body) {
  return make_stmt(
      For{.var = var, .begin = std::move(begin), .end = std::move(end), .body = std::move(body)});
}

Stmt block(const std::vector<Stmt>& statements) {
  std::vector<Stmt> flat;
  for (const Stmt& stmt : statements) {
    if (const auto* inner = as<Block>(stmt)) {
      std::ranges::copy(inner->statements, std::back_inserter(flat));
    } else {
      flat.push_back(stmt);
    }
  }
  return flat.size() == 1 ? flat.front() : make_stmt(Block{std::move(flat)});
}

Stmt if_then(Index slack, Stmt then, Stmt otherwise) {
  if (slack.as_constant()) return slack.constant() >= 0 ? then : otherwise;
  if (is_empty(then) && is_empty(otherwise)) return then;
  return make_stmt(If{std::move(slack), std::move(then), std::move(otherwise)});
}

Stmt when(Expr condition, Stmt then, Stmt otherwise) {
  if (condition->op == Op::Constant) return condition->integer != 0 ? then : otherwise;
  if (is_empty(then) && is_empty(otherwise)) return then;
  return make_stmt(When{std::move(condition), std::move(then), std::move(otherwise)});
}

bool is_empty(const Stmt& stmt) {
  const auto* list = as<Block>(stmt);
  return list != nullptr && list->statements.empty();
}

void for_each_child(const Stmt& stmt, const std::function<void(const Stmt&)>& visitor) {
  std::visit(Overloaded{
                 [&](const Block& list) { std::ranges::for_each(list.statements, visitor); },
                 [&](const HasBody auto& scope) { visitor(scope.body); },
                 [&](const HasArms auto& branch) {
                   visitor(branch.then);
                   visitor(branch.otherwise);
                 },
                 [](const auto&) {},
             },
             stmt->node);
}

Stmt map_children(const Stmt& stmt, const std::function<Stmt(const Stmt&)>& map) {
  return std::visit(Overloaded{
                        [&](Block list) {
                          for (Stmt& inner : list.statements) inner = map(inner);
                          return block(list.statements);
                        },
                        [&](const HasBody auto& original) {
                          auto scope = original;
                          scope.body = map(scope.body);
                          return is_empty(scope.body) ? scope.body : make_stmt(scope);
                        },
                        [&](const If& branch) {
                          const Stmt then = map(branch.then);
                          return if_then(branch.slack, then, map(branch.otherwise));
                        },
                        [&](const When& branch) {
                          const Stmt then = map(branch.then);
                          return when(branch.condition, then, map(branch.otherwise));
                        },
                        [&](const auto&) { return stmt; },
                    },
                    stmt->node);
}

void visit(const Stmt& stmt, const std::function<void(const Stmt&)>& visitor) {
  visitor(stmt);
  for_each_child(stmt, [&](const Stmt& child) { visit(child, visitor); });
}

bool any_nested(const Stmt& stmt, const std::function<bool(const Stmt&)>& test) {
  bool found = test(stmt);
  for_each_child(stmt, [&](const Stmt& child) { found = found || any_nested(child, test); });
  return found;
}

std::vector<Expr> own_expressions(const Stmt& stmt) {
  std::vector<Expr> found;
  map_own_expressions(stmt, [&](const Expr& expr) { return found.emplace_back(expr); });
  return found;
}

Stmt map_own_expressions(const Stmt& stmt, const std::function<Expr(const Expr&)>& map) {
  return std::visit(
      Overloaded{
          [&](const When& branch) {
            return make_stmt(When{map(branch.condition), branch.then, branch.otherwise});
          },
          [&](const While& loop) { return make_stmt(While{map(loop.condition), loop.body}); },
          [&](const Bind& bind) { return make_stmt(Bind{bind.var, map(bind.value), bind.body}); },
          [&](const Assign& assign) {
            return make_stmt(Assign{map(assign.place), map(assign.value)});
          },
          [&](const Store& store) {
            return make_stmt(Store{store.buffer, store.offset, map(store.value)});
          },
          [&](const auto&) { return stmt; },
      },
      stmt->node);
}

Stmt map_own_indices(const Stmt& stmt, const std::function<Index(const Index&)>& map) {
  const auto map_rows = [&](const Transpose::Rows& rows) {
    return Transpose::Rows{rows.buffer, map(rows.offset), map(rows.stride)};
  };
  const auto map_expr = [&](const Expr& expr) { return map_indices(expr, map); };
  return std::visit(
      Overloaded{
          [&](For loop) {
            loop.begin = map(loop.begin);
            loop.end = map(loop.end);
            return make_stmt(loop);
          },
          [&](const If& branch) {
            return make_stmt(If{map(branch.slack), branch.then, branch.otherwise});
          },
          [&](const Store& store) {
            return make_stmt(Store{store.buffer, map(store.offset), map_expr(store.value)});
          },
          [&](const Prefetch& hint) {
            return make_stmt(Prefetch{hint.buffer, map(hint.offset), hint.distant});
          },
          [&](const Transpose& copy) {
            return make_stmt(Transpose{map_rows(copy.to), map_rows(copy.from), copy.size});
          },
          [&](Launch launch) {
            for (Index& count : launch.grid) count = map(count);
            return make_stmt(launch);
          },
          [&](Intrinsic intrinsic) {
            for (auto& address : intrinsic.addresses) address.offset = map(address.offset);
            return make_stmt(intrinsic);
          },
          [&](const auto&) { return map_own_expressions(stmt, map_expr); },
      },
      stmt->node);
}

Stmt map_expressions(const Stmt& stmt, const std::function<Expr(const Expr&)>& map) {
  return map_children(map_own_expressions(stmt, map),
                      [&](const Stmt& child) { return map_expressions(child, map); });
}

Stmt substitute(const Stmt& stmt, const Substitution& values) {
  const Stmt head =
      map_own_indices(stmt, [&](const Index& index) { return substitute(index, values); });
  return map_children(head, [&](const Stmt& child) { return substitute(child, values); });
}

}  // namespace strop
