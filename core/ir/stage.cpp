#include "core/ir/stage.h"

#include <algorithm>
#include <utility>

namespace strop {
namespace {

std::set<TensorId> own_tensors(const Stage& stage) {
  std::set<TensorId> own = local_tensors(stage);
  own.insert(stage.results.begin(), stage.results.end());
  return own;
}

/// The dimensions in which the access has nothing but the axis.
std::set<size_t> bare_dimensions(const ExprNode& access, Var axis) {
  std::set<size_t> dimensions;
  for (size_t d = 0; d < access.indices.size() + access.operands.size(); ++d) {
    const std::optional<Index> subscript =
        access.op == Op::Load ? access.indices[d] : as_index(access.operands[d]);
    if (subscript == Index(axis)) dimensions.insert(d);
  }
  return dimensions;
}

}  // namespace

bool Stage::defines(TensorId tensor) const { return std::ranges::count(results, tensor) > 0; }

std::vector<Axis> all_axes(const Stage& stage) {
  std::vector<Axis> axes = stage.axes;
  if (stage.reduction) std::ranges::copy(stage.reduction->axes, std::back_inserter(axes));
  return axes;
}

std::vector<Index> own_subscripts(const Stage& stage) {
  std::vector<Index> subscripts;
  subscripts.reserve(stage.axes.size());
  for (const Axis& axis : stage.axes) subscripts.emplace_back(axis.var);
  return subscripts;
}

std::vector<Expr> expressions(const Stage& stage) {
  std::vector<Expr> all = stage.values;
  if (stage.reduction && stage.reduction->start) all.push_back(stage.reduction->start);
  if (stage.effect) {
    visit(stage.effect->body, [&](const Stmt& stmt) {
      std::ranges::copy(own_expressions(stmt), std::back_inserter(all));
    });
  }
  return all;
}

Stage map_expressions(Stage stage, const std::function<Expr(const Expr&)>& map) {
  for (Expr& value : stage.values) value = map(value);
  if (stage.reduction && stage.reduction->start) {
    stage.reduction->start = map(stage.reduction->start);
  }
  if (stage.effect) stage.effect->body = map_expressions(stage.effect->body, map);
  return stage;
}

Stage substitute(Stage stage, const Substitution& values) {
  for (Axis& axis : stage.axes) axis.extent = substitute(axis.extent, values);
  if (stage.reduction) {
    for (Axis& axis : stage.reduction->axes) axis.extent = substitute(axis.extent, values);
  }
  if (stage.effect) {
    stage.effect->body = substitute(stage.effect->body, values);
    return stage;
  }
  return map_expressions(std::move(stage),
                         [&](const Expr& expr) { return substitute(expr, values); });
}

std::set<TensorId> local_tensors(const Stage& stage) {
  std::set<TensorId> locals;
  if (!stage.effect) return locals;
  visit(stage.effect->body, [&](const Stmt& stmt) {
    if (const auto* allocate = as<Allocate>(stmt)) locals.insert(allocate->buffer);
  });
  return locals;
}

std::vector<Expr> loads(const Stage& stage) {
  std::vector<Expr> found = loads(expressions(stage));
  if (stage.effect) {
    const std::set<TensorId> own = own_tensors(stage);
    std::erase_if(found, [&](const Expr& read) { return own.contains(read->tensor); });
  }
  return found;
}

std::set<TensorId> whole_reads(const Stage& stage) {
  std::set<TensorId> tensors;
  for (const Expr& expr : expressions(stage)) {
    visit(expr, [&](const Expr& node) {
      if (node->op == Op::Gather) tensors.insert(node->tensor);
    });
  }
  if (!stage.effect) return tensors;
  for (const TensorId own : own_tensors(stage)) tensors.erase(own);
  for (const std::optional<TensorId>& earlier : stage.effect->earlier) {
    if (earlier) tensors.insert(*earlier);
  }
  return tensors;
}

std::set<TensorId> tensors_read(const Stage& stage) {
  std::set<TensorId> tensors = whole_reads(stage);
  for (const Expr& read : loads(stage)) tensors.insert(read->tensor);
  return tensors;
}

std::optional<TensorId> dependence_along(const Stage& stage, Var axis) {
  std::map<TensorId, std::set<size_t>> candidates;
  for (const Expr& expr : expressions(stage)) {
    visit(expr, [&](const Expr& node) {
      if (!is_access(node) || !stage.defines(node->tensor)) return;
      const std::set<size_t> bare = bare_dimensions(*node, axis);
      std::erase_if(candidates.try_emplace(node->tensor, bare).first->second,
                    [&](size_t d) { return !bare.contains(d); });
    });
  }
  for (const auto& [result, dimensions] : candidates) {
    if (dimensions.empty()) return result;
  }
  return std::nullopt;
}

}  // namespace strop
