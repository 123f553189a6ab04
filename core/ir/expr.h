#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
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
  Gather,       ///< `tensor(operands...)`, at int64 subscripts that are checked as the kernel runs.
  Fault,        ///< Gives 0, and makes the kernel fail as out of range. Only in the loop IR.
  Argument,     ///< The parameter of a reducer's rule at the position `integer`.
  Cast,         ///< See `cast`.
  Scale,        ///< See `scale`. Only in the loop IR.
  Call,         ///< `builtin(operands...)`.
  Neg,
  Not,
  Add,  ///< Fixed-point arithmetic is that of the raw integers, and wraps.
  Sub,
  Mul,  ///< The operands may differ in their fractions, and the result has the sum.
  Div,  ///< Likewise the difference. Raw integers floor, and division by zero gives 0.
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
  int64_t integer = 0;  ///< Any other constant, raw and wrapped; a uint64 keeps its bits.
  int64_t weight = 1;   ///< The number of nodes, were nothing shared.
};

// These throw InternalError when the operands' types do not fit the operation.
// A constant has at most 64 bits; a wider one is a cast.
Expr real_constant(Type type, double value);      ///< Of any type: converted like a float64.
Expr integer_constant(Type type, int64_t value);  ///< Of any type: converted like an int64.
Expr raw_constant(Type type, int64_t raw);        ///< A bool or a fixed-point number, by its bits.
Expr index_value(Type type, Index index);
Expr non_negative(Index index);
Expr load(Type type, TensorId tensor, std::vector<Index> subscripts);
Expr gather(Type type, TensorId tensor, std::vector<Expr> subscripts);
Expr fault(Type type);
Expr argument(Type type, int64_t position);

/// To bool is `!= 0`. To a float rounds once, to nearest even. From a float to fixed point
/// truncates toward zero and saturates, NaN giving 0. Within fixed point it rounds down and wraps.
Expr cast(Type type, Expr value);

/// The cast of `value` times 2^`exponent`, where neither type has a fraction and one is an integer.
/// It is what a cast of fixed point does to the raw integer, and between integers it is a shift.
Expr scale(Type type, Expr value, int exponent);

Expr call(const Builtin& builtin, std::vector<Expr> arguments);
Expr unary(Op op, Expr operand);
Expr binary(Op op, Expr left, Expr right);
Expr select(Expr condition, Expr if_true, Expr if_false);

/// The value that folding with Add, Mul, Min or Max starts from.
Expr identity(Op combine, Type type);

/// Calls `visitor` on every node, operands first.
void visit(const Expr& expr, const std::function<void(const Expr&)>& visitor);

/// Whether `test` holds for the expression, or for any part of it.
bool any_node(const Expr& expr, const std::function<bool(const Expr&)>& test);

/// Rebuilds bottom-up: `rule` sees each node with its operands already rewritten.
Expr rewrite(const Expr& expr, const std::function<Expr(const Expr&)>& rule);

/// Replaces every index in the expression. Conditions that become constant are folded away.
Expr map_indices(const Expr& expr, const std::function<Index(const Index&)>& map);
Expr substitute(const Expr& expr, const Substitution& values);

inline bool is_access(const Expr& expr) { return expr->op == Op::Load || expr->op == Op::Gather; }

/// The index of an int64 IndexValue: a gather's subscript that does not depend on data.
std::optional<Index> as_index(const Expr& expr);

/// Whether two loads have the same tensor and subscripts.
bool same_element(const Expr& a, const Expr& b);

/// The Loads, each distinct one once, in order of first appearance. A Gather is not one.
std::vector<Expr> loads(const std::vector<Expr>& exprs);

bool uses(const Expr& expr, Var var);
bool reads(const Expr& expr, TensorId tensor);

}  // namespace strop
