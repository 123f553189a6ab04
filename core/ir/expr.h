#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/ir/builtin.h"
#include "core/ir/index.h"
#include "core/ir/type.h"

namespace strop {

/// A position in the tensor table of a program or of a lowered function.
enum class TensorId : int32_t {};

enum class Op : uint8_t {
  Constant,
  IndexValue,   ///< `indices[0]` as a number, converted like an int64.
  NonNegative,  ///< `indices[0] >= 0`: the one comparison that index analysis can read.
  Load,         ///< `tensor(indices...)`.
  Cast,         ///< Float to integer truncates and saturates, NaN giving 0. To bool is `!= 0`.
  Call,         ///< `builtin(operands...)`.
  Neg,
  Not,
  Add,  ///< Integer arithmetic wraps.
  Sub,
  Mul,
  Div,  ///< On integers it floors, and division by zero gives 0.
  Mod,  ///< Has the divisor's sign. On integers, a zero divisor gives 0.
  Min,  ///< Min and Max give NaN if either operand is NaN.
  Max,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  And,  ///< And, Or and Select read memory only in the operands that decide the result.
  Or,
  Select,
};

struct ExprNode;

/// An immutable, typed expression over data. Operands are never converted implicitly.
using Expr = std::shared_ptr<const ExprNode>;

struct ExprNode {
  Op op = Op::Constant;
  Type type;
  std::vector<Expr> operands;
  std::vector<Index> indices;
  TensorId tensor{};
  const Builtin* builtin = nullptr;
  double real = 0;      ///< A float constant, already rounded to its type.
  int64_t integer = 0;  ///< Any other constant, already wrapped; a uint64 keeps its bits.
  int64_t weight = 1;   ///< The number of nodes, were nothing shared.
};

// These throw InternalError when the operands' types do not fit the operation.
Expr real_constant(Type type, double value);
Expr integer_constant(Type type, int64_t value);  ///< Of any type: converted like an int64.
Expr index_value(Type type, Index index);
Expr non_negative(Index index);
Expr load(Type type, TensorId tensor, std::vector<Index> subscripts);
Expr cast(Type type, Expr value);
Expr call(const Builtin& builtin, std::vector<Expr> arguments);
Expr unary(Op op, Expr operand);
Expr binary(Op op, Expr left, Expr right);
Expr select(Expr condition, Expr if_true, Expr if_false);

/// The value that folding with Add, Mul, Min or Max starts from.
Expr identity(Op combine, Type type);

/// Calls `visitor` on every node, operands first.
void visit(const Expr& expr, const std::function<void(const Expr&)>& visitor);

/// Rebuilds bottom-up: `rule` sees each node with its operands already rewritten.
Expr rewrite(const Expr& expr, const std::function<Expr(const Expr&)>& rule);

/// Replaces every index in the expression. Conditions that become constant are folded away.
Expr map_indices(const Expr& expr, const std::function<Index(const Index&)>& map);
Expr substitute(const Expr& expr, const Substitution& values);

/// Whether two loads have the same tensor and subscripts.
bool same_element(const Expr& a, const Expr& b);

/// The loads in `expr`, each distinct one once, in order of first appearance.
std::vector<Expr> loads(const Expr& expr);

bool uses(const Expr& expr, Var var);

}  // namespace strop
