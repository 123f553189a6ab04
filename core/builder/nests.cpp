#include <algorithm>
#include <utility>

#include "core/builder/builder.h"
#include "core/builder/flow.h"
#include "core/builder/rules.h"
#include "core/support/plural.h"

namespace strop::builder {
namespace {

void require_a_value_on_every_path(const Body& body, std::string_view subject) {
  if (!exits(body).falls_through) return;
  throw InputError("a path through {} gives no value: end it with a `return_`, or add an `else_`",
                   subject);
}

/// The types in which the values of all the returns meet.
std::vector<Type> returned_types(Body& body) {
  std::optional<std::vector<typing::Value>> met;
  for_each_return(body, [&](const Return& exit) {
    if (met && met->size() != exit.values.size()) {
      throw InputError("one path gives {}, and another {}", format_count(met->size(), "value"),
                       format_count(exit.values.size(), "value"));
    }
    std::vector<typing::Value> next;
    for (const Value& value : exit.values) {
      const Expr either = integer_constant(Type::boolean(), 1);
      next.push_back(met ? typing::choose(either, (*met)[next.size()], value.typed) : value.typed);
    }
    met = std::move(next);
  });
  std::vector<Type> types;
  for (const typing::Value& value : met.value_or(std::vector<typing::Value>())) {
    types.push_back(value.type());
  }
  return types;
}

void convert_each(std::vector<Value>& values, const std::vector<Type>& types) {
  for (size_t i = 0; i < types.size(); ++i) {
    if (values[i].type() != types[i]) values[i] = convert(values[i], types[i]);
  }
}

/// Converts what the returns give, and makes one return of a body that only chooses among them.
void settle_returns(Body& body, const std::vector<Type>& types, const Place& place) {
  for_each_return(body, [&](Return& exit) {
    if (exit.values.size() != types.size()) {
      throw InputError("this gives {}, and must give {}", format_count(exit.values.size(), "value"),
                       types.size());
    }
    convert_each(exit.values, types);
  });
  if (std::optional<std::vector<Value>> values = as_expressions(body)) {
    convert_each(*values, types);  // A choice among exact constants has only the bits they need.
    body = {{Return{std::move(*values)}, place}};
  }
}

}  // namespace

std::vector<Value> Builder::open_compute(const std::vector<Value>& shape, const Options& options,
                                         const Place& place) {
  Frame frame{.role = Role::Compute, .place = place, .options = options};
  if (options.name.empty()) frame.options.name = "compute";
  require_name(frame.options.name);
  return open_nest(std::move(frame), extents(shape));
}

std::vector<TensorRef> Builder::close_compute() {
  Frame& frame = innermost({Role::Compute});
  straighten(frame.body);
  require_a_value_on_every_path(frame.body, "this `compute`");
  std::vector<Type> types = returned_types(frame.body);
  if (frame.options.type) std::ranges::fill(types, *frame.options.type);
  return close_as_tensors(types);
}

std::vector<Value> Builder::open_update(const TensorRef& tensor,
                                        const std::vector<std::string>& axes, const Place& place) {
  return open_nest(
      {.role = Role::Update, .place = place, .options = {.axes = axes}, .target = tensor.id},
      writable(tensor).tensor.shape);
}

void Builder::close_update() {
  Frame& frame = innermost({Role::Update});
  const TensorId target = *frame.target;
  straighten(frame.body);
  require_a_value_on_every_path(frame.body, "this `update`");
  settle_returns(frame.body, {trace_[target].tensor.type}, frame.place);
  append_nest(close(), {target}, false);
}

std::vector<Value> Builder::open_mutate(const std::vector<Value>& domain,
                                        const std::vector<std::string>& axes, const Place& place) {
  return open_nest({.role = Role::Mutate, .place = place, .options = {.axes = axes}},
                   extents(domain));
}

void Builder::close_mutate() {
  innermost({Role::Mutate});
  append_nest(close(), {}, false);
}

void Builder::open_call(const std::string& name, const void* identity, const Place& place) {
  require_name(name);
  if (std::ranges::count(frames_, identity, &Frame::identity) > 0) {
    throw InputError("`{}` calls itself, and a kernel has no stack: use a `while_`", name);
  }
  open({.role = Role::Call, .place = place, .options = {name}, .identity = identity});
}

std::optional<Value> Builder::close_call() {
  Frame& frame = innermost({Role::Call});
  const std::string name = frame.options.name;
  const Place place = frame.place;
  straighten(frame.body);
  const std::vector<Type> types = returned_types(frame.body);
  if (types.size() > 1) throw InputError("`{}` gives several values, and may give one", name);
  if (!types.empty()) {
    require_a_value_on_every_path(frame.body, "`" + name + "`");
    settle_returns(frame.body, types, place);
    if (const Return* only = sole_return(frame.body)) return close_as_value(only->values.front());
  }
  if (frame.uses_reduce_axis) {
    throw InputError(
        "`{}` depends on a reduce axis, so it may only branch and return: to run its "
        "statements for each index, call it in a `for_`",
        name);
  }
  if (types.empty()) {
    append_nest(close(), {}, false);
    return std::nullopt;
  }
  frame.options.name += ".result";
  return read(close_as_tensors(types).front(), {}, place);
}

void Builder::return_(const std::vector<Value>& values, const Place& place) {
  const auto frame = std::ranges::find_if(frames_.rbegin(), frames_.rend(), &Frame::takes_returns);
  if (frame == frames_.rend()) {
    throw InputError(
        "`return_` needs a function, a `compute`, an `update` or a `mutate` around it");
  }
  if (frame->role == Role::Mutate && !values.empty()) {
    throw InputError("a `mutate` has no use for a value: store it, or use `update`");
  }
  if (frame->role != Role::Mutate && frame->role != Role::Call && values.empty()) {
    throw InputError("this `return_` needs a value");
  }
  Return exit;
  for (const Value& value : values) exit.values.push_back(recorded(value));
  append({std::move(exit), place});
}

std::vector<Expr> Builder::close_rule() {
  Frame& frame = innermost({Role::Rule});
  straighten(frame.body);
  require_a_value_on_every_path(frame.body, "this rule of a reducer");
  for_each_return(frame.body, [&](const Return& exit) { require_fit(exit.values, frame.results); });
  settle_returns(frame.body, frame.results, frame.place);
  const Return* only = sole_return(frame.body);
  if (only == nullptr) throw InputError("a rule of a reducer may only branch and return");
  std::vector<Expr> rule = rule_of(only->values);
  statements_ = close().statements_before;
  return rule;
}

std::vector<Value> Builder::open_nest(Frame frame, const std::vector<Index>& shape) {
  std::vector<std::string> names = frame.options.axes;
  if (!names.empty() && names.size() != shape.size()) {
    throw InputError("`axes` has {} for {}", format_count(names.size(), "name"),
                     format_count(shape.size(), "dimension"));
  }
  for (const std::string& name : names) {
    require_name(name);
    if (std::ranges::count(names, name) > 1) throw InputError("two loops are named `{}`", name);
  }
  const Place place = frame.place;
  for (size_t d = 0; d < shape.size(); ++d) {
    if (names.size() == d) names.push_back(fmt::format("i{}", open_counters() + d));
    frame.counters.push_back(
        {static_cast<Var>(trace_.variables.size() + d), extent_value(0), extent_value(shape[d])});
  }
  open(std::move(frame));

  std::vector<Value> indices;
  for (const std::string& name : names) {
    indices.push_back(add_variable({Variable::Kind::Counter, name, place}, from_now()));
  }
  return indices;
}

void Builder::append_nest(Frame frame, std::vector<TensorId> targets, bool creates) {
  append({Nest{std::move(frame.counters), std::move(targets), creates, std::move(frame.body)},
          frame.place});
}

std::vector<TensorRef> Builder::close_as_tensors(const std::vector<Type>& types) {
  std::ranges::for_each(types, typing::require_storable);
  settle_returns(frames_.back().body, types, frames_.back().place);
  Frame frame = close();

  Tensor tensor{.name = frame.options.name};
  for (const Counter& axis : frame.counters) tensor.shape.push_back(*axis.end.typed.index);
  const Return* only = sole_return(frame.body);
  std::vector<TensorRef> tensors;
  std::vector<TensorId> targets;
  for (const Type type : types) {
    tensor.type = type;
    tensors.push_back(declare(Declaration::Kind::Computed, tensor, frame.place));
    if (only != nullptr) trace_.tensors.back().body = only->values[targets.size()];
    targets.push_back(tensors.back().id);
  }
  append_nest(std::move(frame), std::move(targets), true);
  return tensors;
}

Value Builder::close_as_value(Value value) {
  const Frame frame = close();
  statements_ = frame.statements_before;
  value.life = from_now();
  return as_one_slot(value, frame.place);
}

TensorRef Builder::close_definition(const std::function<Value()>& value, const Place& place) {
  const size_t around = open_blocks() - 1;
  try {
    return_({value()}, place);
    return close_compute().front();
  } catch (const InputError&) {
    abandon(around);
    throw;
  }
}

}  // namespace strop::builder
