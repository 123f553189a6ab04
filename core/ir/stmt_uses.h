// What a statement and those nested in it depend on.
#pragma once

#include <algorithm>

#include "core/ir/stmt.h"

namespace strop {

inline bool uses(const Stmt& stmt, Var var) {
  return any_nested(stmt, [&](const Stmt& inner) {
    bool found = false;
    map_own_indices(inner, [&](const Index& index) {
      found = found || index.uses(var);
      return index;
    });
    return found;
  });
}

inline bool reads(const Stmt& stmt, TensorId tensor) {
  return any_nested(stmt, [&](const Stmt& inner) {
    return std::ranges::any_of(own_expressions(inner),
                               [&](const Expr& expr) { return reads(expr, tensor); });
  });
}

}  // namespace strop
