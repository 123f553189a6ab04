// The steps that add a stage to the program or take one out.

#include <algorithm>

#include "core/schedule/apply.h"
#include "core/support/text.h"

namespace strop {
namespace {

// Chains of inlining can double an expression, or a subscript, at each link.
constexpr int64_t kHeaviestInlinedExpression = 20'000;
constexpr int64_t kLongestInlinedIndex = 48;

int64_t count_terms(const Index& index) {
  int64_t count = 0;
  for (const auto& [atom, coefficient] : index.terms()) {
    count += atom.is_variable() ? 1 : 1 + count_terms(atom.left()) + count_terms(atom.right());
  }
  return count;
}

int64_t longest_index(const Expr& expr) {
  int64_t longest = 0;
  visit(expr, [&](const Expr& node) {
    for (const Index& index : node->indices) longest = std::max(longest, count_terms(index));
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
  if (nest.level || !std::ranges::equal(nest.loops, plain.loops, untouched)) {
    throw InputError("`{}` cannot follow other steps on `{}` or at its loops", action,
                     editor.name());
  }
}

Expr inline_reads(const Expr& expr, const Stage& producer) {
  return rewrite(expr, [&](const Expr& node) {
    if (node->op != Op::Load || node->tensor != producer.tensor) return node;
    Substitution subscripts;
    for (size_t d = 0; d < producer.axes.size(); ++d) {
      subscripts[producer.axes[d].var] = node->indices[d];
    }
    return substitute(producer.value, subscripts);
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
                .reduction = Reduction{.combine = stage.reduction->combine}};
  for (const Axis& axis : stage.axes) partial.axes.push_back(copy_axis(axis));
  for (const Axis& axis : stage.reduction->axes) {
    partial.reduction->axes.push_back(copy_axis(axis));
    if (axis.var == factored.var) partial.reduction->axes.back().extent = min(axis.extent, factor);
  }
  Index& position = renamed[factored.var];
  position = position + (renamed[blocks.var] * factor);
  partial.value = substitute(stage.value, renamed);
  if (floor_mod(factored.extent, factor) != 0) {
    partial.value = select(non_negative(factored.extent - 1 - position), partial.value,
                           identity(stage.reduction->combine, stage.value->type));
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
  if (program.is_output(producer.tensor)) {
    throw InputError("`{}` is an output, so it has to be stored", editor.name());
  }
  require_untouched(editor, "inline");

  for (Stage& consumer : program.stages) {
    if (&consumer == &producer) continue;
    consumer = map_expressions(consumer, [&](const Expr& expr) {
      Expr inlined = inline_reads(expr, producer);
      if (inlined->weight > std::max(expr->weight, kHeaviestInlinedExpression)) {
        throw InputError("it would grow `{}` past {} operations",
                         program.tensor(consumer.tensor).name, kHeaviestInlinedExpression);
      }
      if (longest_index(inlined) > std::max(longest_index(expr), kLongestInlinedIndex)) {
        throw InputError("it would grow a subscript of `{}` past {} terms",
                         program.tensor(consumer.tensor).name, kLongestInlinedIndex);
      }
      return inlined;
    });
  }
  std::erase_if(program.stages, [&](const Stage& stage) { return stage.tensor == editor.id(); });
  editor.schedule().nests.erase(editor.id());
}

void apply(const Rfactor& rfactor, const StageEditor& editor) {
  Program& program = editor.program();
  check_factor(rfactor.factor);
  const Axis factored = find_reduced_axis(editor, rfactor.axis);
  require_untouched(editor, "rfactor");
  if (std::ranges::count(program.tensors, rfactor.partial, &Tensor::name) > 0) {
    throw InputError("there is already a tensor `{}`", rfactor.partial);
  }

  Stage& stage = editor.stage();
  const Axis blocks{program.add_var(block_axis_name(editor, rfactor.axis)),
                    ceil_div(factored.extent, rfactor.factor)};
  Stage partial = partial_stage(program, stage, factored, blocks, rfactor.factor);

  Tensor results{.name = rfactor.partial, .type = stage.value->type, .shape = {blocks.extent}};
  std::vector<Index> subscripts{blocks.var};
  for (const Axis& axis : stage.axes) {
    results.shape.push_back(axis.extent);
    subscripts.emplace_back(axis.var);
  }
  partial.tensor = program.add_tensor(results);
  stage.value = load(results.type, partial.tensor, subscripts);
  stage.reduction->axes = {blocks};

  editor.nest() = plain_nest(stage);
  editor.schedule().nests[partial.tensor] = plain_nest(partial);
  program.stages.insert(std::ranges::find(program.stages, editor.id(), &Stage::tensor), partial);
}

}  // namespace strop
