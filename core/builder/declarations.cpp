#include <utility>

#include "core/builder/builder.h"
#include "core/frontend/limits.h"
#include "core/ir/print.h"

namespace strop::builder {
namespace {

using Kind = Declaration::Kind;

void require_rank(size_t rank) {
  if (rank > kMaxRank)
    throw InputError("the limit is {} dimensions, and this has {}", kMaxRank, rank);
}

std::string name_or(const std::string& name, std::string_view fallback) {
  if (name.empty()) return std::string(fallback);
  require_name(name);
  return name;
}

}  // namespace

Builder::Builder(Type default_type) : default_type_(default_type) {
  trace_.timeline->builder = this;
}

Builder::~Builder() { trace_.timeline->builder = nullptr; }

Value Builder::size(const std::string& name, const Place& place) {
  if (const auto known = sizes_.find(name); known != sizes_.end()) return known->second;
  require_name(name);
  Value size = add_variable({Variable::Kind::Size, name, place}, for_ever());
  trace_.timeline->sizes.assume(*size.typed.index);
  sizes_.emplace(name, size);
  return size;
}

TensorRef Builder::placeholder(const std::vector<Value>& shape, const Options& options,
                               const Place& place) {
  return declare(
      Kind::Placeholder,
      {name_or(options.name, "input"), options.type.value_or(default_type_), extents(shape)},
      place);
}

TensorRef Builder::scalar(const Options& options, const Place& place) {
  return declare(Kind::Scalar,
                 {name_or(options.name, "input"), options.type.value_or(default_type_)}, place);
}

TensorRef Builder::constant(Array values, const std::string& name, const Place& place) {
  require_rank(values.shape().size());
  Tensor tensor{
      name_or(name, "constant"), values.type(), {values.shape().begin(), values.shape().end()}};
  tensor.constant = std::make_shared<const Array>(std::move(values));
  return declare(Kind::Constant, std::move(tensor), place);
}

Value Builder::reduce_axis(const Value& begin, const Value& end, const std::string& name,
                           const Place& place) {
  require_whole(begin, "a bound");
  require_whole(end, "a bound");
  Value axis = add_counter({Variable::Kind::ReduceAxis, name_or(name, ""), place}, begin, end);
  const Var var = *axis.indices.begin();
  reduce_axes_.emplace(var, Counter{var, begin, end});
  return axis;
}

std::vector<Value> Builder::shape(const TensorRef& tensor) const {
  std::vector<Value> values;
  for (const Index& extent : declaration(tensor).tensor.shape)
    values.push_back(extent_value(extent));
  return values;
}

Value Builder::add_variable(Variable variable, const Lifetime& life) {
  const auto var = static_cast<Var>(trace_.variables.size());
  const bool is_size = variable.kind == Variable::Kind::Size;
  Value value = derive({Spelling::Kind::Variable, variable.name.empty() ? "r" : variable.name},
                       [&] { return is_size ? typing::size(var) : typing::variable(var); });
  value.life = life;
  if (!is_size) value.indices = {var};
  trace_.variables.push_back(std::move(variable));
  return value;
}

/// An int32 like any index, unless a bound needs more.
Value Builder::add_counter(Variable variable, const Value& begin, const Value& end) {
  Value counter = add_variable(std::move(variable), from_now());
  if (!typing::fits(begin.typed, Type::int32()) || !typing::fits(end.typed, Type::int32())) {
    counter.typed.expr = index_value(Type::int64(), *counter.typed.index);
  }
  return counter;
}

Value Builder::extent_value(const Index& extent) const {
  if (extent.as_constant()) {
    typing::Value count = typing::integer_literal(extent.constant());
    count.of_sizes = true;
    return literal(count);
  }
  if (const std::optional<Var> size = extent.as_var()) return sizes_.at(trace_[*size].name);
  std::vector<std::string> names;
  for (const Variable& variable : trace_.variables) names.push_back(variable.name);
  Value value = derive({Spelling::Kind::Variable, to_string(extent, names)},
                       [&] { return typing::size(extent); });
  value.life = for_ever();
  return value;
}

std::vector<Index> Builder::extents(const std::vector<Value>& shape) const {
  require_rank(shape.size());
  std::vector<Index> all;
  Index constant_part = 1;  // Multiplying throws once it is past 64 bits.
  for (const Value& extent : shape) {
    require_whole(extent, "an extent");
    if (!extent.typed.index || !extent.indices.empty()) {
      throw InputError(
          "an extent must be made of whole numbers and sizes, and {} is not: a `for_` "
          "can have any bounds",
          quoted(extent));
    }
    const Index& index = *extent.typed.index;
    if (index.as_constant().value_or(0) < 0) {
      throw InputError("the extent {} is negative", index.constant());
    }
    all.push_back(size_facts().proves(index) ? index : size_facts().simplify(max(index, 0)));
    constant_part = constant_part * index.as_constant().value_or(1);
  }
  return all;
}

TensorRef Builder::declare(Kind kind, Tensor tensor, const Place& place) {
  typing::require_storable(tensor.type);
  tensor.name = tensor_names_.claim(tensor.name);
  trace_.tensors.push_back({kind, std::move(tensor), place});
  return {static_cast<TensorId>(trace_.tensors.size() - 1),
          kind == Kind::Computed ? from_now() : for_ever()};
}

const Declaration& Builder::usable(const TensorRef& tensor) const {
  const Timeline& timeline = *trace_.timeline;
  if (tensor.life.is_usable(timeline)) return declaration(tensor);
  const bool is_ours = tensor.life.timeline == trace_.timeline;
  tensor.life.refuse(timeline,
                     is_ours ? "`" + declaration(tensor).tensor.name + "`" : "this tensor");
}

const Declaration& Builder::writable(const TensorRef& tensor) const {
  const Declaration& declared = usable(tensor);
  if (declared.kind == Kind::Constant) {
    throw InputError("`{}` is a constant: a `copy` can be written", declared.tensor.name);
  }
  if (declared.kind == Kind::Scalar) {
    throw InputError("`{}` is passed by value: a `local` can be written", declared.tensor.name);
  }
  return declared;
}

void Builder::require_whole(const Value& value, std::string_view subject) const {
  require_usable(value, *trace_.timeline);
  if (value.type().is_integer()) return;
  throw InputError("{} must be an integer, and {} is {}", subject, quoted(value),
                   to_string(value.type()));
}

}  // namespace strop::builder
