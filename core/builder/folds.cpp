#include "core/builder/folds.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

namespace strop::builder {
namespace {

/// Whether a value reads what the stage at `site` assigns.
bool reads_changing(SlotId id, const Site& site, Assembly& assembly) {
  if (const auto taken = assembly.taken.find(id); taken != assembly.taken.end()) {
    return site.changing.contains(taken->second.front());
  }
  const Slot& slot = assembly.trace[id];
  const auto* element = std::get_if<Element>(&slot.source);
  bool found = element != nullptr && site.changing.contains(assembly.latest(element->tensor));
  for (const Value& operand : operands(slot)) {
    for_each_slot(operand,
                  [&](SlotId inner) { found = found || reads_changing(inner, site, assembly); });
  }
  return found;
}

void assume_ranges(const std::vector<Counter>& counters, Facts& facts) {
  for (const auto& [var, begin, end] : counters) {
    if (begin.typed.index && end.typed.index)
      facts.assume_range(var, *begin.typed.index, *end.typed.index);
  }
}

/// Whether a slot stays in bounds whatever the conditions around it. `facts` are the trace's.
bool needs_no_guard(SlotId id, Facts facts, const Trace& trace) {
  const Slot& slot = trace[id];
  if (const auto* fold = std::get_if<Fold>(&slot.source)) assume_ranges(fold->axes, facts);
  if (const auto* element = std::get_if<Element>(&slot.source)) {
    const std::vector<Index>& shape = trace[element->tensor].tensor.shape;
    for (size_t d = 0; d < shape.size(); ++d) {
      const std::optional<Index>& index = element->subscripts[d].typed.index;
      if (!index || !facts.proves(*index) || !facts.proves(shape[d] - 1 - *index)) return false;
    }
  }
  bool safe = true;
  for (const Value& operand : operands(slot)) {
    for_each_slot(operand,
                  [&](SlotId inner) { safe = safe && needs_no_guard(inner, facts, trace); });
  }
  return safe;
}

/// The axes of the stage that a fold could have. Empty if it must stay where it is.
std::optional<std::vector<Counter>> axes_to_hoist(SlotId id, const Site& site, Assembly& assembly) {
  const std::set<Var>& indices = assembly.trace[id].indices;
  std::vector<Counter> axes = site.axes;
  std::erase_if(axes, [&](const Counter& axis) { return !indices.contains(axis.var); });
  if (axes.size() < indices.size() || reads_changing(id, site, assembly)) return std::nullopt;
  Facts facts = assembly.trace.timeline->sizes;
  assume_ranges(axes, facts);
  if (site.guarded && !needs_no_guard(id, facts, assembly.trace)) return std::nullopt;
  return axes;
}

Hoisted hoist(SlotId id, std::vector<Counter> counters, const std::string& reader,
              Assembly& assembly) {
  const auto& fold = std::get<Fold>(assembly.trace[id].source);
  Site site = assembly.site(reader);
  const std::vector<Axis> axes = assembly.add_axes(counters, site);
  std::vector<Index> shape;
  for (const Axis& axis : axes) shape.push_back(axis.extent);

  Hoisted hoisted{std::move(counters)};
  add_fold_stage(fold, axes, site, assembly, [&] {
    for (const Expr& identity : fold.reducer.identities) {
      hoisted.results.push_back(
          assembly.add_temporary(reader + "." + fold.name, identity->type, shape));
    }
    return hoisted.results;
  });
  return hoisted;
}

std::vector<Expr> load_hoisted(const Hoisted& hoisted, const Site& site, const Assembly& assembly) {
  std::vector<Index> subscripts;
  for (const Counter& axis : hoisted.axes) {
    subscripts.push_back(assembly.translate(axis.var - *axis.begin.typed.index, site.vars));
  }
  std::vector<Expr> values;
  for (const TensorId result : hoisted.results) {
    values.push_back(load(assembly.program.tensor(result).type, result, subscripts));
  }
  return values;
}

std::vector<Expr> load_scalars(const std::vector<TensorId>& tensors, const Program& program) {
  std::vector<Expr> values;
  for (const TensorId tensor : tensors) values.push_back(load_scalar(tensor, program));
  return values;
}

/// Locals that start with those values.
std::vector<TensorId> add_locals(const std::string& name, const std::vector<Expr>& values,
                                 Prelude& prelude, Assembly& assembly) {
  std::vector<TensorId> locals;
  for (const Expr& value : values) {
    locals.push_back(prelude.locals.emplace_back(assembly.add_temporary(name, value->type)));
    prelude.statements.push_back(
        make_stmt(Assign{load_scalar(locals.back(), assembly.program), value}));
  }
  return locals;
}

std::vector<Expr> evaluate_inputs(const Fold& fold, const Site& site, Prelude& prelude,
                                  Assembly& assembly) {
  std::vector<Expr> inputs;
  for (const Value& input : fold.inputs)
    inputs.push_back(evaluate(input.typed.expr, site, prelude, assembly));
  return inputs;
}

Stmt fold_step(const Fold& fold, const std::vector<TensorId>& accumulators,
               const std::vector<Expr>& inputs, Prelude prelude, Assembly& assembly) {
  const std::vector<Expr> places = load_scalars(accumulators, assembly.program);
  std::vector<Expr> next = apply_rule(fold.reducer.step, places, inputs);
  if (next.size() > 1) {
    // Each of the next values may read all of the last.
    const std::string name = assembly.program.tensor(accumulators.front()).name + ".next";
    next = load_scalars(add_locals(name, next, prelude, assembly), assembly.program);
  }
  std::vector<Stmt> stores;
  for (size_t i = 0; i < next.size(); ++i) stores.push_back(make_stmt(Assign{places[i], next[i]}));
  return prelude.before(block(stores));
}

Stmt fold_loops(const Fold& fold, std::span<const Counter> axes,
                const std::vector<TensorId>& accumulators, const Site& site, Assembly& assembly) {
  if (!axes.empty()) {
    return counted_loop(axes.front(), site, assembly, [&](const Site& inner) {
      return fold_loops(fold, axes.subspan(1), accumulators, inner, assembly);
    });
  }
  Prelude prelude;
  const std::vector<Expr> inputs = evaluate_inputs(fold, site, prelude, assembly);
  return fold_step(fold, accumulators, inputs, std::move(prelude), assembly);
}

std::vector<TensorId> add_accumulators(const Fold& fold, const Site& site, Prelude& prelude,
                                       Assembly& assembly) {
  return add_locals(site.stage + "." + fold.name, fold.reducer.identities, prelude, assembly);
}

std::vector<TensorId> fold_in_loops(const Fold& fold, const Site& site, Prelude& prelude,
                                    Assembly& assembly) {
  std::vector<TensorId> accumulators = add_accumulators(fold, site, prelude, assembly);
  prelude.statements.push_back(fold_loops(fold, fold.axes, accumulators, site, assembly));
  return accumulators;
}

}  // namespace

std::vector<Expr> evaluate_fold(SlotId slot, const Site& site, Prelude& prelude,
                                Assembly& assembly) {
  if (std::optional<std::vector<Counter>> axes = axes_to_hoist(slot, site, assembly)) {
    if (!assembly.hoisted.contains(slot)) {
      assembly.hoisted[slot] = hoist(slot, std::move(*axes), site.stage, assembly);
    }
    return load_hoisted(assembly.hoisted.at(slot), site, assembly);
  }
  if (!prelude.accumulators.contains(slot)) {
    const auto& fold = std::get<Fold>(assembly.trace[slot].source);
    prelude.accumulators[slot] = fold_in_loops(fold, site, prelude, assembly);
  }
  return load_scalars(prelude.accumulators.at(slot), assembly.program);
}

void add_fold_stage(const Fold& fold, std::vector<Axis> axes, const Site& site, Assembly& assembly,
                    const std::function<std::vector<TensorId>()>& add_results) {
  const auto is_fixed = [&](const Counter& axis) {
    return fixed_extent(axis, assembly.trace.timeline->sizes).has_value();
  };
  Prelude outer;
  std::vector<TensorId> accumulators;
  if (std::ranges::all_of(fold.axes, is_fixed)) {
    Site inner = site;
    std::vector<Axis> reduced = assembly.add_axes(fold.axes, inner);
    Prelude prelude;
    std::vector<Expr> inputs = evaluate_inputs(fold, inner, prelude, assembly);
    if (prelude.statements.empty()) {
      assembly.program.stages.push_back({add_results(), std::move(axes), std::move(inputs),
                                         Reduction{std::move(reduced), fold.reducer}});
      return;
    }
    accumulators = add_accumulators(fold, site, outer, assembly);
    Stmt loops = fold_step(fold, accumulators, inputs, std::move(prelude), assembly);
    for (const Axis& axis : std::views::reverse(reduced))
      loops = serial_loop(axis.var, 0, axis.extent, loops);
    outer.statements.push_back(loops);
  } else {
    accumulators = fold_in_loops(fold, site, outer, assembly);
  }
  const std::vector<Expr> values = load_scalars(accumulators, assembly.program);
  add_elementwise_stage(std::move(axes), outer, values, add_results(), assembly);
}

void add_elementwise_stage(std::vector<Axis> axes, const Prelude& prelude,
                           const std::vector<Expr>& values, const std::vector<TensorId>& results,
                           Assembly& assembly) {
  Stage stage{results, std::move(axes)};
  if (prelude.statements.empty() && values.size() == 1) {
    stage.values = values;
  } else {
    std::vector<Stmt> stores;
    for (size_t i = 0; i < values.size(); ++i) {
      stores.push_back(
          make_stmt(Assign{load(values[i]->type, results[i], own_subscripts(stage)), values[i]}));
    }
    stage.effect =
        Effect{std::vector<std::optional<TensorId>>(results.size()), prelude.before(block(stores))};
  }
  assembly.program.stages.push_back(std::move(stage));
}

}  // namespace strop::builder
