#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/frontend/access.h"
#include "core/frontend/ast.h"
#include "core/frontend/scope.h"
#include "core/frontend/typing.h"

namespace strop::notation {

/// The values `begin <= i < end`, in sizes. It is empty if `end <= begin`.
struct IndexRange {
  Index begin;
  Index end;
};

/// An index of one statement. Its variable stands for the user's value, which need not start at 0.
struct IndexVariable {
  Name name;  ///< Where it first appears.
  Var var{};
  std::optional<IndexRange> range;
};

/// A statement with its names resolved and its right side typed.
struct ResolvedStatement {
  const Statement& syntax;
  std::vector<IndexVariable> indices;  ///< Those on the left, then the reduced ones.
  typing::Value value;
  std::vector<Access> reads;     ///< Also those that are never evaluated.
  std::optional<Access> target;  ///< The element being written, if the tensor exists already.

  size_t rank() const { return syntax.indices.size(); }
  bool reduces() const { return indices.size() > rank(); }
};

/// After it, only the indices with a `where` range have a range. Throws SourceError.
ResolvedStatement resolve(const Statement& statement, Scope& scope);

/// The value of an Integer node. Throws SourceError if it does not fit in 64 bits.
int64_t parse_integer(const Node& node, const Scope& scope);

}  // namespace strop::notation
