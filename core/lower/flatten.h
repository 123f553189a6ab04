#pragma once

#include "core/lower/storage.h"

namespace strop {

/// Makes an access to a tensor one to its buffer, and leaves any other node as it is. A Gather's
/// subscripts that are indices get checks that the simplifier can prove away.
Expr flatten_access(const Expr& node, const Storages& storages);

/// The same for all of an expression.
Expr flatten(const Expr& expr, const Storages& storages);

/// An effect's statements in the loop IR.
Stmt flatten(const Stmt& stmt, const Storages& storages, Function& function);

}  // namespace strop
