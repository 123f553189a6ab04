#include "core/ir/stmt.h"

#include <algorithm>
#include <utility>

#include "core/support/overloaded.h"

namespace strop {

Var Function::add_var(std::string var_name) {
  var_names.push_back(std::move(var_name));
  return static_cast<Var>(var_names.size() - 1);
}

TensorId Function::add_buffer(Buffer buffer) {
  buffers.push_back(std::move(buffer));
  return static_cast<TensorId>(buffers.size() - 1);
}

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

bool is_empty(const Stmt& stmt) {
  const auto* list = as<Block>(stmt);
  return list != nullptr && list->statements.empty();
}

void for_each_child(const Stmt& stmt, const std::function<void(const Stmt&)>& visitor) {
  std::visit(Overloaded{
                 [&](const Block& list) { std::ranges::for_each(list.statements, visitor); },
                 [&](const For& loop) { visitor(loop.body); },
                 [&](const If& branch) {
                   visitor(branch.then);
                   visitor(branch.otherwise);
                 },
                 [&](const Allocate& allocate) { visitor(allocate.body); },
                 [](const auto&) {},
             },
             stmt->node);
}

Stmt map_children(const Stmt& stmt, const std::function<Stmt(const Stmt&)>& map) {
  const auto map_body = [&](auto scope) {
    scope.body = map(scope.body);
    return is_empty(scope.body) ? scope.body : make_stmt(scope);
  };
  return std::visit(Overloaded{
                        [&](Block list) {
                          for (Stmt& inner : list.statements) inner = map(inner);
                          return block(list.statements);
                        },
                        [&](const For& loop) { return map_body(loop); },
                        [&](const Allocate& allocate) { return map_body(allocate); },
                        [&](const If& branch) {
                          const Stmt then = map(branch.then);
                          return if_then(branch.slack, then, map(branch.otherwise));
                        },
                        [&](const auto&) { return stmt; },
                    },
                    stmt->node);
}

Stmt map_own_indices(const Stmt& stmt, const std::function<Index(const Index&)>& map) {
  const auto map_rows = [&](const Transpose::Rows& rows) {
    return Transpose::Rows{rows.buffer, map(rows.offset), map(rows.stride)};
  };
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
            return make_stmt(Store{store.buffer, map(store.offset), map_indices(store.value, map)});
          },
          [&](const Prefetch& hint) {
            return make_stmt(Prefetch{hint.buffer, map(hint.offset), hint.distant});
          },
          [&](const Transpose& copy) {
            return make_stmt(Transpose{map_rows(copy.to), map_rows(copy.from), copy.size});
          },
          [&](const auto&) { return stmt; },
      },
      stmt->node);
}

Stmt substitute(const Stmt& stmt, const Substitution& values) {
  const Stmt head =
      map_own_indices(stmt, [&](const Index& index) { return substitute(index, values); });
  return map_children(head, [&](const Stmt& child) { return substitute(child, values); });
}

}  // namespace strop
