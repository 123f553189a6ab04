#include "measure/widen.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace strop {
namespace {

Type widen_type(Type type) { return type.is_float() ? Type::float64() : type; }

Expr widen_expression(const Expr& expr) {
  const Type wide = widen_type(expr->type);
  if (expr->op == Op::IndexValue) return cast(wide, expr);
  if (expr->op == Op::Cast) {
    const Expr& value = expr->operands[0];
    const bool widens =
        value->type.is_float() && expr->type.is_float() && value->type.bits < expr->type.bits;
    return widens ? widen_expression(value) : cast(wide, cast(expr->type, widen_expression(value)));
  }
  ExprNode node = *expr;
  node.type = wide;
  for (Expr& operand : node.operands) operand = widen_expression(operand);
  return std::make_shared<const ExprNode>(std::move(node));
}

template <typename From, typename To>
Array convert_elements(const Array& from, Type type) {
  Array to(type, from.shape());
  const auto* source = reinterpret_cast<const From*>(from.data());
  std::transform(source, source + from.size(), reinterpret_cast<To*>(to.data()),
                 [](From value) { return static_cast<To>(value); });
  return to;
}

}  // namespace

Program widen(const Program& program) {
  Program wide = program;
  for (Tensor& tensor : wide.tensors) {
    tensor.type = widen_type(tensor.type);
    if (!tensor.constant) continue;
    tensor.constant = std::make_shared<const Array>(with_type(*tensor.constant, tensor.type));
  }
  for (Stage& stage : wide.stages) {
    stage = map_expressions(stage, widen_expression);
    if (auto& fold = stage.reduction) {
      fold->reducer = map_expressions(fold->reducer, widen_expression);
    }
  }
  return wide;
}

Array with_type(const Array& array, Type type) {
  const std::pair types(array.type(), type);
  if (types == std::pair(Type::float32(), Type::float64())) {
    return convert_elements<float, double>(array, type);
  }
  if (types == std::pair(Type::float64(), Type::float32())) {
    return convert_elements<double, float>(array, type);
  }
  return array.type() == type ? array : array.to(type);
}

}  // namespace strop
