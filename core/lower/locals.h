#pragma once

#include <functional>

#include "core/ir/function.h"

namespace strop {

using Exprs = std::vector<Expr>;

// A place is a Load from a flat buffer.

Stmt store_each(const Exprs& places, const Exprs& values);

/// The same, but it evaluates all the values before it stores any.
Stmt store_together(const Exprs& places, const Exprs& values, Function& function);

/// Evaluates each of `values` once, into a local, and gives `use` the loads of those.
Stmt with_locals(const Exprs& values, const std::string& name, Function& function,
                 const std::function<Stmt(const Exprs&)>& use);

/// Allocates the places' buffers round `body`.
Stmt allocate_each(const Exprs& places, Stmt body);

}  // namespace strop
