#include <utility>

#include "core/builder/builder.h"
#include "core/support/plural.h"

namespace strop::builder {

Value Builder::read(const TensorRef& tensor, const std::vector<Value>& subscripts,
                    const Place& place) {
  Slot slot{.source = element(tensor, subscripts), .reads = {tensor.id}, .place = place};
  const Tensor& declared = declaration(tensor).tensor;
  Value value = add_slot(std::move(slot), {declared.type},
                         {Spelling::Kind::Read, declared.name, subscripts})[0];
  if (declaration(tensor).kind == Declaration::Kind::Scalar) value.life = for_ever();
  return value;
}

void Builder::write(const TensorRef& tensor, const std::vector<Value>& subscripts,
                    const Value& value, const Place& place) {
  const Type type = writable(tensor).tensor.type;
  Write write{element(tensor, subscripts), recorded(convert(value, type))};
  for (Value& subscript : write.element.subscripts) subscript = recorded(subscript);
  append({std::move(write), place});
}

TensorRef Builder::copy(const TensorRef& tensor, Options options, const Place& place) {
  if (options.name.empty()) options.name = "copy";
  require_name(options.name);
  return copy_as(tensor, std::vector(usable(tensor).tensor.shape), options, place);
}

TensorRef Builder::copy(Array values, const Options& options, const Place& place) {
  return copy(constant(std::move(values), "copied_values", place), options, place);
}

Value Builder::with_guard(const Value& choice, const Place& place) {
  Builder* const builder = choice.life.timeline ? choice.life.timeline->builder : nullptr;
  if (builder == nullptr) return choice;
  const bool can_be_kept = choice.type().bits <= Type::kMostStoredBits &&
                           !has_reduce_axis(choice.indices, builder->trace_);
  Value whole = can_be_kept ? builder->as_one_slot(choice, place) : choice;
  whole.depth = choice.depth;  // The user wrote no further operation.
  return whole;
}

TensorRef Builder::local(const Value& value, Options options, const Place& place) {
  if (options.name.empty()) options.name = "local";
  open_compute({}, options, place);
  return close_definition([&] { return value; }, place);
}

TensorRef Builder::copy_as(const TensorRef& tensor, const std::vector<Index>& shape,
                           const Options& options, const Place& place) {
  const std::vector<Value> indices =
      open_nest({.role = Role::Compute, .place = place, .options = options}, shape);
  return close_definition([&] { return read(tensor, indices, place); }, place);
}

Element Builder::element(const TensorRef& tensor, const std::vector<Value>& subscripts) const {
  const Tensor& declared = usable(tensor).tensor;
  if (subscripts.size() != declared.shape.size()) {
    throw InputError("`{}` has {}, but is given {}", declared.name,
                     format_count(declared.shape.size(), "dimension"),
                     format_count(subscripts.size(), "subscript"));
  }
  for (const Value& subscript : subscripts) require_whole(subscript, "a subscript");
  return {tensor.id, subscripts};
}

/// The same value, with one Let for all that it reads.
Value Builder::as_one_slot(const Value& value, const Place& place) {
  bool reads = false;
  for_each_slot(value, [&](SlotId) { reads = true; });
  if (!reads) return value;
  Value alias = add_slot({.source = Alias{value}, .place = place}, {value.type()},
                         {Spelling::Kind::Call, "", {value}})[0];
  alias.spelling = value.spelling;
  alias.typed.grows = value.typed.grows;
  return alias;
}

std::vector<Value> Builder::add_slot(Slot slot, const std::vector<Type>& types,
                                     const Spelling& spelling) {
  const auto id = static_cast<SlotId>(trace_.slots.size());
  int64_t weight = 1;
  slot.reduces = std::holds_alternative<Fold>(slot.source);
  for (const Value& operand : operands(slot)) {
    weight += operand.typed.expr->weight;
    for_each_slot(operand, [&](SlotId inner) {
      slot.reads.insert(trace_[inner].reads.begin(), trace_[inner].reads.end());
      slot.reduces = slot.reduces || trace_[inner].reduces;
    });
  }
  slot.indices = free_indices(slot);

  std::vector<Value> values;
  for (const Type type : types) {
    slot.leaves.push_back(slot_leaf(type, id, values.size(), weight));
    Value& value =
        values.emplace_back(derive(spelling, [&] { return typing::Value{slot.leaves.back()}; }));
    value.life = from_now();
    value.indices = slot.indices;
  }
  frames_.back().body.push_back({Let{id}, slot.place});
  trace_.slots.push_back(std::move(slot));
  return values;
}

}  // namespace strop::builder
