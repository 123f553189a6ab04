// The steps that add a stage to the program or take one out. One that is refused changes no stage.

#include <algorithm>

#include "core/ir/facts.h"
#include "core/schedule/apply.h"
#include "core/schedule/obstacles.h"
#include "core/support/text.h"

namespace strop {
namespace {

// Chains of inlining can double an expression, or a subscript, at each link.
constexpr int64_t kHeaviestInlinedExpression = 20'000;
constexpr int64_t kLongestInlinedIndex = 48;

// Each rfactor adds a stage, with one axis more.
constexpr size_t kMostStages = 2000;
constexpr size_t kMostAxes = 64;

int64_t longest_index(const Expr& expr) {
  int64_t longest = 0;
  visit(expr, [&](const Expr& node) {
    for (const Index& index : node->indices) longest = std::max(longest, count_atoms(index));
  });
  return longest;
}

/// These steps replace the stage's loops, so what was said of them would be lost.
void require_untouched(const StageEditor& editor, std::string_view action) {
  const Nest& nest = editor.nest();
  const Nest plain = plain_nest(editor.stage());
  const auto untouched = [&](const Loop& loop, const Loop& original) {
    return loop.var == original.var && loop.kind == LoopKind::Serial && loop.unroll == 1 &&
           editor.attachment(loop.var).empty();
  };
  if (nest.level || !nest.layouts.empty() ||
      !std::ranges::equal(nest.loops, plain.loops, untouched)) {
    throw InputError("`{}` cannot follow other steps on `{}` or at its loops", action,
                     editor.name());
  }
}

Expr inline_reads(const Expr& expr, const Stage& producer) {
  return rewrite(expr, [&](const Expr& node) {
    if (node->op != Op::Load || node->tensor != producer.id()) return node;
    Substitution subscripts;
    for (size_t d = 0; d < producer.axes.size(); ++d) {
      subscripts[producer.axes[d].var] = node->indices[d];
    }
    return substitute(producer.values[0], subscripts);
  });
}

const Axis& find_reduced_axis(const StageEditor& editor, const std::string& name) {
  const Stage& stage = editor.stage();
  if (!stage.reduction) throw InputError("`{}` is not a reduction", editor.name());
  std::vector<std::string> names;
  for (const Axis& axis : stage.reduction->axes) {
    if (editor.program().name_of(axis.var) == name) return axis;
    names.push_back(editor.program().name_of(axis.var));
  }
  throw InputError("`{}` does not reduce over `{}`, but over {}", editor.name(), name,
                   quoted_list(names));
}

/// `k.block`, or `k.block.block` in a stage that an earlier rfactor made.
std::string block_axis_name(const StageEditor& editor, const std::string& axis) {
  const auto name_of = [&](const Loop& loop) { return editor.program().name_of(loop.var); };
  const std::string name = axis + ".block";
  const bool taken = std::ranges::count(editor.nest().loops, name, name_of) > 0;
  return taken ? block_axis_name(editor, name) : name;
}

/// Makes a reduction pass over the inputs for which `wanted` is false, without reading them.
void filter_inputs(Stage& stage, const Expr& wanted) {
  Reducer& reducer = stage.reduction->reducer;
  if (plain_operation(reducer)) {
    stage.values = {select(wanted, stage.values[0], reducer.identities[0])};
    return;
  }
  // No input is known to be neutral, so the step is told.
  const size_t count = reducer.step.size();
  const Expr told = argument(Type::boolean(), static_cast<int64_t>(count + stage.values.size()));
  for (size_t i = 0; i < count; ++i) {
    Expr& next = reducer.step[i];
    next = select(told, next, argument(next->type, static_cast<int64_t>(i)));
  }
  for (Expr& value : stage.values) value = select(wanted, value, integer_constant(value->type, 0));
  stage.values.push_back(wanted);
}

/// The stage that reduces each block of `factor` iterations of `factored` apart from the others.
Stage partial_stage(Program& program, const Stage& stage, const Axis& factored, const Axis& blocks,
                    int64_t factor) {
  Substitution renamed;
  const auto copy_axis = [&](const Axis& axis) {
    Axis copy{program.add_var(program.name_of(axis.var)), axis.extent};
    renamed[axis.var] = copy.var;
    return copy;
  };

  Stage partial{.axes = {copy_axis(blocks)},
                .reduction = Reduction{.reducer = stage.reduction->reducer}};
  for (const Axis& axis : stage.axes) partial.axes.push_back(copy_axis(axis));
  for (const Axis& axis : stage.reduction->axes) {
    partial.reduction->axes.push_back(copy_axis(axis));
    if (axis.var == factored.var) partial.reduction->axes.back().extent = min(axis.extent, factor);
  }
  Index& position = renamed[factored.var];
  position = position + (renamed[blocks.var] * factor);
  for (const Expr& value : stage.values) partial.values.push_back(substitute(value, renamed));
  if (floor_mod(factored.extent, factor) != 0) {
    filter_inputs(partial, non_negative(factored.extent - 1 - position));
  }
  return partial;
}

}  // namespace

void apply(const Inline& /*step*/, const StageEditor& editor) {
  Program& program = editor.program();
  const Stage& producer = editor.stage();
  if (producer.reduction) {
    throw InputError("`{}` is a reduction: place it with `compute_at` instead", editor.name());
  }
  if (producer.effect) throw InputError("`{}` is made of statements", editor.name());
  if (const auto reason = need_to_stay_whole(program, producer)) throw InputError(*reason);
  if (program.is_output(producer.id())) {
    throw InputError("`{}` is an output, so it has to be stored", editor.name());
  }
  require_untouched(editor, "inline");

  std::map<Stage*, Stage> rewritten;
  for (Stage& consumer : program.stages) {
    const auto reads_producer = [&](const Expr& expr) { return reads(expr, producer.id()); };
    if (std::ranges::none_of(expressions(consumer), reads_producer)) continue;
    rewritten[&consumer] = map_expressions(consumer, [&](const Expr& expr) {
      Expr inlined = inline_reads(expr, producer);
      if (inlined->weight > std::max(expr->weight, kHeaviestInlinedExpression)) {
        throw InputError("it would grow `{}` past {} operations",
                         program.tensor(consumer.id()).name, kHeaviestInlinedExpression);
      }
      if (longest_index(inlined) > std::max(longest_index(expr), kLongestInlinedIndex)) {
        throw InputError("it would grow a subscript of `{}` past {} terms",
                         program.tensor(consumer.id()).name, kLongestInlinedIndex);
      }
      return inlined;
    });
  }
  for (auto& [consumer, inlined] : rewritten) *consumer = std::move(inlined);
  std::erase_if(program.stages, [&](const Stage& stage) { return stage.id() == editor.id(); });
  editor.schedule().nests.erase(editor.id());
}

void apply(const Rfactor& rfactor, const StageEditor& editor) {
  Program& program = editor.program();
  check_factor(rfactor.factor);
  if (program.stages.size() >= kMostStages) throw InputError("the limit is {} stages", kMostStages);
  if (all_axes(editor.stage()).size() >= kMostAxes) {
    throw InputError("the limit is {} axes in a stage", kMostAxes);
  }
  const Axis factored = find_reduced_axis(editor, rfactor.axis);
  require_untouched(editor, "rfactor");
  editor.require_independent(editor.nest().loops[editor.find_loop(rfactor.axis)], "factored");

  Stage& stage = editor.stage();
  const Axis blocks{program.add_var(block_axis_name(editor, rfactor.axis)),
                    ceil_div(factored.extent, rfactor.factor)};
  Stage partial = partial_stage(program, stage, factored, blocks, rfactor.factor);

  std::vector<Index> shape{blocks.extent};
  std::vector<Index> subscripts{blocks.var};
  for (const Axis& axis : stage.axes) {
    shape.push_back(axis.extent);
    subscripts.emplace_back(axis.var);
  }
  std::vector<Expr> values;
  for (const TensorId result : stage.results) {
    const size_t position = partial.results.size();
    const std::string name = rfactor.partial + (position > 0 ? fmt::format(".{}", position) : "");
    if (std::ranges::count(program.tensors, name, &Tensor::name) > 0) {
      throw InputError("there is already a tensor `{}`", name);
    }
    const Type type = program.tensor(result).type;
    partial.results.push_back(program.add_tensor({name, type, shape}));
    values.push_back(load(type, partial.results.back(), subscripts));
  }
  stage.values = std::move(values);
  stage.reduction->reducer.step = stage.reduction->reducer.merge;
  stage.reduction->axes = {blocks};

  editor.nest() = plain_nest(stage);
  editor.schedule().nests[partial.id()] = plain_nest(partial);
  program.stages.insert(std::ranges::find(program.stages, editor.id(), &Stage::id), partial);
}

}  // namespace strop
