#include "core/frontend/index_values.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "core/ir/facts.h"
#include "core/ir/print.h"
#include "core/support/error.h"

namespace strop {
namespace {

bool is_narrow_index(const Expr& expr) {
  return expr->op == Op::IndexValue && expr->type == Type::int32();
}

/// As in `uint8(i)`, which keeps only bits that an int32 has too.
bool drops_high_bits(const Expr& expr) {
  return expr->op == Op::Cast && is_narrow_index(expr->operands[0]) && expr->type.is_integer() &&
         expr->type.bits <= 32;
}

class Collector {
 public:
  explicit Collector(const Program& program) : program_(program) {
    for (const Var size : program.sizes) sizes_.assume(size);
  }

  std::vector<Requirement> collect(const Stage& stage) && {
    for (const Axis& axis : all_axes(stage)) enter(axis.var, 0, axis.extent - 1);
    if (stage.effect) {
      visit(stage.effect->body, [this](const Stmt& stmt) { enter(stmt); });
    }
    for (const Expr& expr : expressions(stage)) search(expr);
    return std::move(found_);
  }

 private:
  void enter(const Stmt& stmt) {
    if (const auto* loop = as<For>(stmt)) {
      enter(loop->var, loop->begin, loop->end - 1);
    } else if (const auto* assign = as<Assign>(stmt)) {
      first_values_.try_emplace(assign->place->tensor, as_index(assign->value));
    } else if (const auto* repeat = as<While>(stmt)) {
      note_end(repeat->condition);
    } else if (const auto* bind = as<Bind>(stmt)) {
      enter(*bind);
    }
  }

  /// A counted loop that may be left early is `while (running && next < end)`, and binds its
  /// counter to `next`.
  void note_end(const Expr& condition) {
    if (condition->op != Op::And || condition->operands[1]->op != Op::Less) return;
    const std::vector<Expr>& sides = condition->operands[1]->operands;
    ends_.emplace(sides[0]->tensor, sides[1]->tensor);
  }

  void enter(const Bind& bind) {
    if (const std::optional<Index> index = as_index(bind.value)) {
      enter(bind.var, *index, *index);
    } else if (bind.value->op == Op::Load && ends_.contains(bind.value->tensor)) {
      const TensorId next = bind.value->tensor;
      enter(bind.var, first_values_[next].value_or(bind.var),
            first_values_[ends_.at(next)].value_or(bind.var) - 1);
    }
  }

  void enter(Var var, const Index& first, const Index& last) {
    const std::optional<Range> lowest = range_over(first, box_, sizes_);
    const std::optional<Range> highest = range_over(last, box_, sizes_);
    if (lowest && highest) box_.insert_or_assign(var, Range{lowest->low, highest->high});
  }

  void search(const Expr& expr) {
    if (drops_high_bits(expr)) return;
    for (const Expr& operand : expr->operands) search(operand);
    if (!is_narrow_index(expr)) return;
    const Index& index = expr->indices[0];
    if (const std::optional<Range> range = range_over(index, box_, sizes_)) {
      require(Index(INT32_MAX) - range->high, index);
      require(range->low - Index(INT32_MIN), index);
    }
  }

  /// An end that comes from data fits: past a wider one, a counter is an int64.
  void require(const Index& slack, const Index& index) {
    const auto is_size = [this](Var var) { return std::ranges::count(program_.sizes, var) > 0; };
    if (!std::ranges::all_of(variables(slack), is_size) || sizes_.proves(slack)) return;
    const std::string message = fmt::format(
        "`{}` is used as a value, and does not fit in an int32: cast it to int64", name_of(index));
    if (slack.as_constant()) throw InputError(message);
    found_.push_back({slack, message});
  }

  /// An axis starts at 0, so the user's index may be the axis plus an offset.
  std::string name_of(const Index& index) const {
    for (const Var var : variables(index)) {
      if (box_.contains(var)) return program_.name_of(var);
    }
    return to_string(index, program_.var_names);
  }

  const Program& program_;
  Facts sizes_;
  std::map<Var, Range> box_;  ///< In the sizes, and in variables that come from data.
  std::map<TensorId, std::optional<Index>> first_values_;  ///< Empty for one from data.
  std::map<TensorId, TensorId> ends_;                      ///< By `next`.
  std::vector<Requirement> found_;
};

}  // namespace

std::vector<Requirement> index_value_requirements(const Program& program, size_t first_stage) {
  const auto uses_one = [](const Expr& expr) { return any_node(expr, is_narrow_index); };
  std::vector<Requirement> all;
  for (const Stage& stage : std::span(program.stages).subspan(first_stage)) {
    if (std::ranges::none_of(expressions(stage), uses_one)) continue;
    const std::vector<Requirement> own = Collector(program).collect(stage);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

}  // namespace strop
