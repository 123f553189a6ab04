#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/ir/expr.h"
#include "core/support/source.h"

/// Index notation as it was written: no name is resolved and no type is known.
namespace strop::notation {

struct Name {
  std::string text;
  Span span;
};

/// An expression.
struct Node {
  enum class Kind : uint8_t {
    Integer,
    Real,
    Name,
    Apply,   ///< `text(operands...)`: a tensor's element, a cast or a built-in.
    Extent,  ///< `text.0`, where the one operand is the dimension's number.
    Prefix,
    Infix,
    Conditional,
  };

  Kind kind = Kind::Integer;
  std::string text;  ///< The digits, the name or the operator.
  std::vector<Node> operands;
  Span span;
  int height = 1;
};

/// `index in low:high`.
struct RangeClause {
  Name index;
  Node low;
  Node high;
};

/// `name = value`.
struct LetClause {
  Name name;
  Node value;
};

/// `exists value`.
struct ExistsClause {
  Node value;
};

using Clause = std::variant<RangeClause, LetClause, ExistsClause>;

/// `=`, `op=` or `op=!`.
struct AssignOperator {
  std::string text;
  std::optional<Op> fold;
  bool from_identity = false;
};

struct Statement {
  Name target;
  std::vector<Name> indices;
  Span left_span;
  AssignOperator assign;
  Node value;
  std::vector<Clause> clauses;
};

/// An input or an output.
struct Declaration {
  Name name;
  std::optional<Type> type;                     ///< Absent for an output that is only named.
  std::optional<std::vector<Node>> dimensions;  ///< Names and integers. Absent for a scalar.
};

struct Def {
  Name name;
  std::vector<Declaration> inputs;
  std::vector<Declaration> outputs;
  std::vector<Statement> statements;
};

}  // namespace strop::notation
