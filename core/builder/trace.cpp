#include "core/builder/trace.h"

#include <algorithm>
#include <ranges>

#include "core/support/overloaded.h"

namespace strop::builder {
namespace {

std::vector<Value> bounds_of(const std::vector<Counter>& counters) {
  std::vector<Value> bounds;
  for (const Counter& counter : counters) bounds.insert(bounds.end(), {counter.begin, counter.end});
  return bounds;
}

std::vector<Value> joined(std::vector<Value> first, const std::vector<Value>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The arguments of those parameters that have the `version`: `read` or `written`.
void add_arguments(const Splice& splice, std::optional<TensorId> Parameter::* version,
                   std::set<TensorId>& tensors) {
  for (size_t i = 0; i < splice.arguments.size(); ++i) {
    if (splice.program->parameters[i].*version) tensors.insert(splice.arguments[i]);
  }
}

}  // namespace

Expr slot_leaf(Type type, SlotId slot, size_t position, int64_t weight) {
  return std::make_shared<const ExprNode>(ExprNode{.op = Op::Load,
                                                   .type = type,
                                                   .tensor = static_cast<TensorId>(slot),
                                                   .integer = static_cast<int64_t>(position),
                                                   .weight = weight});
}

std::optional<SlotId> slot_of(const Expr& node) {
  return node->op == Op::Load ? std::optional(static_cast<SlotId>(node->tensor)) : std::nullopt;
}

void for_each_slot(const Value& value, const std::function<void(SlotId)>& visitor) {
  strop::visit(value.typed.expr, [&](const Expr& node) {
    if (const std::optional<SlotId> slot = slot_of(node)) visitor(*slot);
  });
}

std::vector<Value> operands(const Slot& slot) {
  return std::visit(Overloaded{
                        [](const Element& element) { return element.subscripts; },
                        [](const Fold& fold) { return joined(bounds_of(fold.axes), fold.inputs); },
                        [](const Alias& alias) { return std::vector{alias.value}; },
                    },
                    slot.source);
}

std::set<Var> free_indices(const Slot& slot) {
  std::set<Var> indices;
  const auto add = [&](const std::vector<Value>& values) {
    for (const Value& value : values) indices.insert(value.indices.begin(), value.indices.end());
  };
  const auto* fold = std::get_if<Fold>(&slot.source);
  add(fold != nullptr ? fold->inputs : operands(slot));
  if (fold == nullptr) return indices;
  for (const Counter& axis : std::views::reverse(fold->axes)) {
    indices.erase(axis.var);
    add({axis.begin, axis.end});
  }
  return indices;
}

bool has_reduce_axis(const std::set<Var>& indices, const Trace& trace) {
  return std::ranges::any_of(
      indices, [&](Var var) { return trace[var].kind == Variable::Kind::ReduceAxis; });
}

std::vector<Value> own_values(const Statement& statement) {
  using Values = std::vector<Value>;
  return std::visit(
      Overloaded{
          [](const Write& write) { return joined(write.element.subscripts, {write.value}); },
          [](const Branch& branch) { return Values{branch.condition}; },
          [](const Loop& loop) { return loop.counter ? bounds_of({*loop.counter}) : Values(); },
          [](const Return& exit) { return exit.values; },
          [](const auto&) { return Values(); },
      },
      statement.node);
}

void visit(const Statement& statement, const std::function<void(const Statement&)>& visitor) {
  const auto visit_all = [&](const Body& body) {
    for (const Statement& inner : body) visit(inner, visitor);
  };
  visitor(statement);
  if (const auto* branch = as<Branch>(statement)) {
    visit_all(branch->then);
    visit_all(branch->otherwise);
  } else if (const auto* loop = as<Loop>(statement)) {
    visit_all(loop->body);
  } else if (const auto* nest = as<Nest>(statement)) {
    visit_all(nest->body);
  }
}

std::set<TensorId> tensors_written(const Statement& statement) {
  std::set<TensorId> written;
  std::set<TensorId> locals;
  visit(statement, [&](const Statement& each) {
    if (const auto* write = as<Write>(each)) {
      written.insert(write->element.tensor);
    } else if (const auto* nest = as<Nest>(each)) {
      (nest->creates && &each != &statement ? locals : written)
          .insert(nest->targets.begin(), nest->targets.end());
    } else if (const auto* splice = as<Splice>(each)) {
      add_arguments(*splice, &Parameter::written, written);
    }
  });
  for (const TensorId local : locals) written.erase(local);
  return written;
}

std::set<TensorId> tensors_read(const Trace& trace, const Statement& statement) {
  std::set<TensorId> read;
  const auto add_slot = [&](SlotId slot) {
    read.insert(trace[slot].reads.begin(), trace[slot].reads.end());
  };
  visit(statement, [&](const Statement& each) {
    if (const auto* splice = as<Splice>(each)) add_arguments(*splice, &Parameter::read, read);
    for (const Value& value : own_values(each)) for_each_slot(value, add_slot);
  });
  return read;
}

std::optional<Index> fixed_extent(const Counter& counter, const Facts& sizes) {
  const auto in_sizes = [](const Value& bound) {
    return bound.typed.index && bound.indices.empty();
  };
  if (!in_sizes(counter.begin) || !in_sizes(counter.end)) return std::nullopt;
  // A shape's extent must stay just as it is spelt.
  if (counter.begin.typed.index == Index(0) && sizes.proves(*counter.end.typed.index)) {
    return counter.end.typed.index;
  }
  return sizes.simplify(max(*counter.end.typed.index - *counter.begin.typed.index, 0));
}

}  // namespace strop::builder
