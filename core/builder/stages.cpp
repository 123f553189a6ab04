#include "core/builder/stages.h"

#include <algorithm>

#include "core/builder/effects.h"
#include "core/builder/flow.h"
#include "core/builder/folds.h"
#include "core/builder/splice.h"

namespace strop::builder {
namespace {

/// Makes the tensor for one of a stage's values, once the stage has read the last version.
using AddResult = std::function<TensorId(size_t position)>;

/// Null unless the values are just the accumulators of a fold that would do no work twice there.
const Fold* as_whole_fold(const std::vector<Expr>& values, const std::vector<Counter>& axes,
                          const Assembly& assembly) {
  const std::optional<SlotId> id = slot_of(values.front());
  if (!id || assembly.taken.contains(*id) || assembly.hoisted.contains(*id)) return nullptr;
  const Slot& slot = assembly.trace[*id];
  const auto matters = [&](const Counter& axis) {
    return slot.indices.contains(axis.var) || axis.end.typed.index == Index(1);
  };
  const bool whole = values == slot.leaves && std::ranges::all_of(axes, matters);
  return whole ? std::get_if<Fold>(&slot.source) : nullptr;
}

/// Adds stages in which the element at `counters` of each result is its value.
void define(const std::string& name, const std::vector<Counter>& counters,
            const std::vector<Expr>& values, const AddResult& add_result, Assembly& assembly) {
  if (const Fold* fold = as_whole_fold(values, counters, assembly)) {
    Site site = assembly.site(name);
    const std::vector<Axis> axes = assembly.add_axes(counters, site);
    add_fold_stage(*fold, axes, site, assembly, [&] {
      std::vector<TensorId> results;
      for (size_t i = 0; i < values.size(); ++i) results.push_back(add_result(i));
      return results;
    });
    return;
  }
  for (size_t i = 0; i < values.size(); ++i) {
    Site site = assembly.site(name);
    const std::vector<Axis> axes = assembly.add_axes(counters, site);
    Prelude prelude;
    const Expr value = evaluate(values[i], site, prelude, assembly);
    add_elementwise_stage(axes, prelude, {value}, {add_result(i)}, assembly);
  }
}

/// Whether an update reads no element of its target but the one that it is about to write.
bool is_elementwise(const Nest& nest, SlotId id, const Assembly& assembly) {
  if (assembly.taken.contains(id)) return true;
  const Slot& slot = assembly.trace[id];
  const auto* element = std::get_if<Element>(&slot.source);
  const auto is_axis = [](const Value& subscript, const Counter& axis) {
    return subscript.typed.index == Index(axis.var);
  };
  if (element != nullptr && element->tensor == nest.targets.front()) {
    return std::ranges::equal(element->subscripts, nest.axes, is_axis);
  }
  bool holds = true;
  for (const Value& operand : operands(slot)) {
    for_each_slot(operand,
                  [&](SlotId inner) { holds = holds && is_elementwise(nest, inner, assembly); });
  }
  return holds;
}

/// Empty unless each element of the nest's targets is an expression, in no order.
std::vector<Expr> element_values(const Nest& nest, const Assembly& assembly) {
  const Return* only = sole_return(nest.body);
  if (only == nullptr) return {};
  std::vector<Expr> values;
  bool in_any_order = true;
  for (const Value& value : only->values) {
    values.push_back(value.typed.expr);
    for_each_slot(value, [&](SlotId slot) {
      in_any_order = in_any_order && is_elementwise(nest, slot, assembly);
    });
  }
  return in_any_order ? values : std::vector<Expr>();
}

void add_snapshot_stages(SlotId slot, Assembly& assembly) {
  const std::vector<Expr>& leaves = assembly.trace[slot].leaves;
  std::vector<TensorId> tensors;
  const auto add_result = [&](size_t i) {
    return tensors.emplace_back(assembly.add_snapshot(slot, leaves[i]->type));
  };
  define("kept", {}, leaves, add_result, assembly);
  assembly.taken[slot] = tensors;
}

}  // namespace

void add_stages(const Statement& statement, Assembly& assembly) {
  if (const auto* let = as<Let>(statement)) {
    if (assembly.snapshots.contains(let->slot)) add_snapshot_stages(let->slot, assembly);
    return;
  }
  if (const auto* splice = as<Splice>(statement)) return add_spliced_stages(*splice, assembly);

  const auto* nest = as<Nest>(statement);
  const std::vector<Expr> values =
      nest != nullptr ? element_values(*nest, assembly) : std::vector<Expr>();
  if (values.empty()) return add_effect_stage(statement, assembly);
  const auto add_result = [&](size_t i) { return assembly.add_version(nest->targets[i]); };
  define(assembly.trace[nest->targets.front()].tensor.name, nest->axes, values, add_result,
         assembly);
}

}  // namespace strop::builder
