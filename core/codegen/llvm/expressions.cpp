#include "core/codegen/llvm/expressions.h"

#include "core/codegen/llvm/casts.h"
#include "core/codegen/llvm/math.h"
#include "core/codegen/llvm/memory.h"

namespace strop {
namespace {

using llvm::Value;

/// The reciprocal of a square root neither overflows nor loses precision, so multiplying by it is
/// within two roundings of dividing. Counts do not qualify: a mean of equal values should be exact.
bool has_safe_reciprocal(const Expr& divisor) {
  return divisor->op == Op::Call && divisor->builtin->name == "sqrt";
}

/// Emits without branches. Both arms of a select are computed, and their loads are guarded.
class ExpressionEmitter {
 public:
  explicit ExpressionEmitter(const Scope& scope) : scope_(scope), b_(scope.builder) {}

  Value* emit(const Expr& expr, Value* guard) {
    const std::vector<Expr>& operands = expr->operands;
    switch (expr->op) {
      case Op::Constant: return emit_constant(b_, expr);
      case Op::IndexValue: return index_value(*expr);
      case Op::NonNegative: return scope_.condition(expr->indices[0]);
      case Op::Load: return read(expr, guard);
      case Op::Gather: return read_indirectly(*expr, guard);
      case Op::Fault:
        scope_.fault(guard);
        return llvm::Constant::getNullValue(register_type(b_, expr->type));
      case Op::Cast:
      case Op::Scale:
        return emit_cast(b_, scope_.isa, operands[0]->type, expr->type, emit(operands[0], guard),
                         static_cast<int>(expr->integer));
      case Op::Call:
        return emit_builtin(b_, scope_.isa, *expr->builtin, emit_operands(*expr, guard));
      default: break;
    }
    std::vector<Value*> values = emit_operands(*expr, guard);
    if (expr->op == Op::Div && expr->type.is_float() && is_vector(values[0]) &&
        !is_vector(values[1]) && has_safe_reciprocal(operands[1])) {
      values[1] = b_.CreateFDiv(llvm::ConstantFP::get(values[1]->getType(), 1), values[1]);
      return emit_operation(b_, Op::Mul, expr->type, values);
    }
    return emit_operation(b_, expr->op, operands.back()->type, values);
  }

 private:
  std::vector<Value*> emit_operands(const ExprNode& node, Value* guard) {
    const bool conditional = node.op == Op::Select || node.op == Op::And || node.op == Op::Or;
    std::vector<Value*> values;
    for (const Expr& operand : node.operands) {
      Value* needed = nullptr;
      if (conditional && !values.empty()) {
        const bool if_true = node.op != Op::Or && values.size() == 1;
        needed = if_true ? values[0] : b_.CreateNot(values[0]);
      }
      values.push_back(emit(operand, scope_.both(guard, needed)));
    }
    return values;
  }

  Value* index_value(const ExprNode& node) const {
    return emit_cast(b_, scope_.isa, Type::int64(), node.type, scope_.index(node.indices[0]));
  }

  /// In `X(i) > 0 ? X(i) : 0`, the second read needs no guard.
  Value* read(const Expr& load, Value* guard) {
    for (const auto& [earlier, value] : unguarded_) {
      if (same_element(earlier, load)) return value;
    }
    Value* value = emit_load(scope_, load->tensor, load->indices[0], guard);
    if (guard == nullptr) unguarded_.emplace_back(load, value);
    return value;
  }

  Value* read_indirectly(const ExprNode& node, Value* guard) {
    constexpr Type kUnsigned{Type::Kind::UInt, 64};
    const auto apply = [&](Op op, Value* x, Value* y) {
      return emit_operation(b_, op, kUnsigned, {x, y});
    };
    const Indirection indirection = indirection_of(node);
    Value* inside = nullptr;
    Value* displacement = b_.getInt64(0);
    for (const auto& [position, extent, stride] : indirection.terms) {
      Value* at = b_.CreateFreeze(emit(position, guard));
      inside = scope_.both(inside, apply(Op::Less, at, scope_.index(extent)));
      displacement = apply(Op::Add, displacement, apply(Op::Mul, at, scope_.index(stride)));
    }
    scope_.fault(scope_.both(guard, b_.CreateNot(inside)));
    return emit_load(scope_, node.tensor, indirection.offset, scope_.both(guard, inside),
                     displacement);
  }

  const Scope& scope_;
  Builder& b_;
  std::vector<std::pair<Expr, Value*>> unguarded_;
};

}  // namespace

llvm::Value* emit_expression(const Scope& scope, const Expr& expr) {
  return ExpressionEmitter(scope).emit(expr, nullptr);
}

}  // namespace strop
