#pragma once

#include <optional>
#include <vector>

#include "core/frontend/ast.h"
#include "core/frontend/scope.h"
#include "core/frontend/typing.h"

namespace strop::notation {

/// A subscript as the user wrote it: a bool or an integer.
struct Operand {
  typing::Value value;
  Span span;
};

/// A subscript of indices and sizes alone, as a position in the tensor's memory.
struct Subscript {
  Index position;
  Index extent;
  Span span;
  bool known_in_bounds = false;  ///< It set an index's range, in a way that guarantees this.
  std::optional<Var> ranged;     ///< The index whose range it helped to set.
};

/// A mention of a tensor's element.
struct Access {
  Name tensor;
  Expr element;  ///< A Gather if any subscript is computed, and otherwise a Load.
  std::vector<Subscript> subscripts;
  std::vector<Operand> computed;  ///< The others, which only the running kernel can check.
  Span span;
};

/// The element of the tensor's latest version. Throws SourceError if the rank is wrong.
Access make_access(const Name& tensor, const std::vector<Operand>& operands, Span span,
                   const Scope& scope);

/// An integer as it is inside a subscript: 64 bits wide. Any other value stays as it is.
typing::Value widened(const typing::Value& value);

}  // namespace strop::notation
