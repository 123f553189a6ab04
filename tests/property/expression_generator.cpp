#include "tests/property/expression_generator.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/ir/array.h"

namespace strop {

using typing::Value;

ExpressionGenerator::ExpressionGenerator(Program& program, Dice& dice)
    : program_(program),
      dice_(dice),
      main_type_(dice.percent(50) ? dice.pick({Type::int32(), Type::float32()}) : any_type()) {}

Type ExpressionGenerator::any_type() {
  const Type::Kind sign = dice_.pick({Type::Kind::Int, Type::Kind::UInt});
  const int bits = dice_.between(1, 64);
  switch (dice_.below(4)) {
    case 0: return {sign, dice_.pick({8, 16, 32, 64})};
    case 1: return {sign, bits};
    case 2: return {sign, bits, dice_.between(1, bits)};
    default:
      return dice_.pick(
          {Type::float16(), Type::bfloat16(), Type::float32(), Type::float64(), Type::boolean()});
  }
}

Type ExpressionGenerator::usual_type() { return dice_.percent(75) ? main_type_ : any_type(); }

TensorId ExpressionGenerator::add_input(Type type, std::vector<Index> shape) {
  Tensor tensor{fmt::format("X{}", program_.tensors.size()), type, std::move(shape)};
  const bool fixed = std::ranges::all_of(
      tensor.shape, [](const Index& extent) { return extent.as_constant().has_value(); });
  if (fixed && dice_.percent(60)) {
    Array values(type, constant_shape(tensor));
    for (int64_t i = 0; i < values.size(); ++i) values.set_real(i, dice_.between(-20, 20) / 4.0);
    tensor.constant = std::make_shared<const Array>(std::move(values));
    return program_.add_tensor(tensor);
  }
  program_.parameters.push_back({.name = tensor.name, .read = program_.add_tensor(tensor)});
  return program_.parameters.back().tensor();
}

Expr ExpressionGenerator::position(const Index& count, const Visible& visible) {
  const Type type = dice_.pick<Type>({Type::int32(), Type::int64(), {Type::Kind::UInt, 8}});
  return binary(Op::Mod, cast(Type::int64(), new_read(type, visible)),
                index_value(Type::int64(), count));
}

ExpressionGenerator::Access ExpressionGenerator::access(TensorId tensor, const Visible& visible,
                                                        size_t plainly) {
  const Tensor source = program_.tensor(tensor);
  std::vector<Visible::Counter> unused = visible.counters;
  Expr guard = raw_constant(Type::boolean(), 1);
  std::vector<Expr> subscripts;
  for (const Index& extent : source.shape) {
    const auto match = std::ranges::find(unused, std::optional(extent), &Visible::Counter::extent);
    if (match != unused.end() && dice_.percent(plainly)) {
      subscripts.push_back(index_value(Type::int64(), match->var));
      unused.erase(match);
    } else if (visible.counters.empty() || dice_.percent(40)) {
      subscripts.push_back(position(extent, visible));
      guard = binary(Op::And, guard, non_negative(extent - 1));
    } else {
      const Index i = dice_.pick(visible.counters).var;
      const Index at = dice_.pick<Index>({i, i - 1, i + 2, extent - 1 - i, floor_div(i, 2)});
      subscripts.push_back(index_value(Type::int64(), at));
      guard =
          binary(Op::And, guard, binary(Op::And, non_negative(at), non_negative(extent - 1 - at)));
    }
  }
  std::vector<Index> indices;
  for (const Expr& subscript : subscripts) {
    if (const std::optional<Index> index = as_index(subscript)) indices.push_back(*index);
  }
  const bool checked = indices.size() < subscripts.size() || dice_.percent(8);
  return {checked ? gather(source.type, tensor, subscripts) : load(source.type, tensor, indices),
          substitute(guard, {})};
}

Expr ExpressionGenerator::read(TensorId tensor, const Visible& visible) {
  const auto [element, guard] = access(tensor, visible, 80);
  return substitute(select(guard, element, integer_constant(element->type, 1)), {});
}

Expr ExpressionGenerator::new_read(Type type, const Visible& visible) {
  std::vector<Index> shape;
  std::vector<Index> subscripts;
  for (const auto& [var, extent] : visible.counters) {
    if (!extent || shape.size() == 3 || dice_.percent(30)) continue;
    shape.push_back(*extent);
    subscripts.emplace_back(var);
  }
  return load(type, add_input(type, shape), subscripts);
}

Value ExpressionGenerator::leaf(const Visible& visible) {
  if (!visible.tensors.empty() && dice_.percent(60)) {
    return {
        read(dice_.percent(50) ? visible.tensors.back() : dice_.pick(visible.tensors), visible)};
  }
  switch (dice_.below(7)) {
    case 0: return typing::integer_literal(dice_.between(-3, 5));
    case 1: return {read(add_input(usual_type(), {dice_.between(1, 9)}), visible)};
    case 2:
      if (!visible.counters.empty()) return typing::variable(dice_.pick(visible.counters).var);
      [[fallthrough]];
    default: return {new_read(usual_type(), visible)};
  }
}

Value ExpressionGenerator::extend(const Value& value, const Visible& visible) {
  const Value other = leaf(visible);
  switch (dice_.below(10)) {
    case 0: return typing::choose(condition(visible), value, other);
    case 1: return typing::convert(value, any_type());
    case 2: return typing::apply_function(dice_.pick({"abs", "sign"}), {value});
    case 3:
      if (typing::common_type(value.type(), other.type()).is_float()) {
        return typing::apply_function(
            dice_.pick({"floor", "ceil", "trunc", "rint", "round", "tanh", "erf", "sin", "cos"}),
            {value});
      }
      return typing::arithmetic(dice_.pick({Op::Div, Op::Mod}), value, other);
    default:
      return typing::arithmetic(dice_.pick({Op::Add, Op::Add, Op::Sub, Op::Mul, Op::Min, Op::Max}),
                                value, other);
  }
}

Expr ExpressionGenerator::value(Type type, const Visible& visible) {
  Value value = leaf(visible);
  for (int left = dice_.between(0, 3); left > 0; --left) {
    try {
      value = extend(value, visible);
    } catch (const typing::TypeError&) {
      break;  // It would outgrow 128 bits.
    }
  }
  return typing::convert(value, type).expr;
}

Expr ExpressionGenerator::condition(const Visible& visible) {
  if (!visible.counters.empty() && dice_.percent(30)) {
    const Index i = dice_.pick(visible.counters).var;
    const Index j = dice_.pick(visible.counters).var;
    return substitute(non_negative(dice_.pick<Index>({i - 3, i - j, floor_mod(i, 3) - 1})), {});
  }
  const Value left = leaf(visible);
  return typing::compare(dice_.pick({Op::Less, Op::LessEqual, Op::NotEqual}), left,
                         typing::integer_literal(dice_.between(0, 3)))
      .expr;
}

}  // namespace strop
