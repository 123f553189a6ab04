#include <algorithm>
#include <utility>

#include "core/builder/builder.h"
#include "core/builder/rules.h"
#include "core/frontend/limits.h"

namespace strop::builder {

Value Builder::reduce(Op combine, const Value& value, const std::vector<Value>& axes,
                      std::optional<Type> type, const Place& place) {
  const bool adds_up = combine == Op::Add || combine == Op::Mul;
  const Type accumulator =
      type.value_or(adds_up ? typing::arithmetic_type(value.type()) : value.type());
  if (adds_up && accumulator.is_bool()) {
    throw InputError(
        "bools do not add up to a bool: `reduce_max` is \"any\", and `reduce_min` \"all\"");
  }
  typing::require_storable(accumulator);
  typing::require_foldable(combine, accumulator);
  const char* name = combine == Op::Add   ? "sum"
                     : combine == Op::Mul ? "prod"
                     : combine == Op::Min ? "reduce_min"
                                          : "reduce_max";
  const Value input = value.type() == accumulator ? value : convert(value, accumulator);
  return reduce(name, plain_reducer(combine, accumulator), {input}, axes, place).front();
}

Value Builder::arg_reduce(Op extreme, const Value& value, const Value& axis, const Place& place) {
  typing::require_storable(value.type());
  return reduce(extreme == Op::Min ? "argmin" : "argmax", arg_reducer(extreme, value.type()),
                {convert(axis, Type::int32()), value}, {axis}, place)
      .front();
}

std::vector<Value> Builder::reduce(const std::string& name, Reducer reducer,
                                   std::vector<Value> inputs, const std::vector<Value>& axes,
                                   const Place& place) {
  if (inputs.empty()) throw InputError("a reduction needs an input");
  for (const Value& input : inputs) require_usable(input, *trace_.timeline);
  const Spelling spelling{Spelling::Kind::Reduction, name, inputs};
  // Such a step looks at its first input alone.
  if (plain_operation(reducer)) inputs.resize(1);

  std::vector<Type> types;
  for (const Expr& identity : reducer.identities) types.push_back(identity->type);
  Slot slot{.source = Fold{name, counters_of(axes), std::move(inputs), std::move(reducer)},
            .place = place};
  if (free_indices(slot).size() + axes.size() > kMaxIndices) {
    throw InputError("the limit is {} loops inside one another", kMaxIndices);
  }
  return add_slot(std::move(slot), types, spelling);
}

std::vector<Value> Builder::open_rule(const std::vector<Type>& accumulators,
                                      const std::vector<Type>& others, const Place& place) {
  open({.role = Role::Rule, .place = place, .results = accumulators});
  std::vector<Value> arguments;
  for (const std::vector<Type>* types : {&accumulators, &others}) {
    for (const Type type : *types) {
      const int64_t position = std::ssize(arguments);
      arguments.push_back(derive({Spelling::Kind::Variable, fmt::format("argument{}", position)},
                                 [&] { return typing::Value{argument(type, position)}; }));
      arguments.back().life = from_now();
    }
  }
  return arguments;
}

std::vector<Counter> Builder::counters_of(const std::vector<Value>& axes) const {
  if (axes.empty()) throw InputError("a reduction needs an axis");
  std::vector<Counter> counters;
  for (const Value& axis : axes) {
    require_usable(axis, *trace_.timeline);
    const std::optional<Var> var = axis.typed.index ? axis.typed.index->as_var() : std::nullopt;
    if (!var || !reduce_axes_.contains(*var)) {
      throw InputError("{} is not an axis that `reduce_axis` made", quoted(axis));
    }
    if (std::ranges::count(counters, *var, &Counter::var) > 0) {
      throw InputError("this reduces over {} twice", quoted(axis));
    }
    counters.push_back(reduce_axes_.at(*var));
  }
  return counters;
}

}  // namespace strop::builder
