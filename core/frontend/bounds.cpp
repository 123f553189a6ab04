#include "core/frontend/bounds.h"

#include <map>
#include <span>

#include "core/frontend/reach.h"
#include "core/ir/print.h"
#include "core/support/source_message.h"

namespace strop::notation {
namespace {

Reach reach_of(std::span<const IndexVariable> indices, const Scope& scope) {
  Reach reach(scope.facts);
  for (const IndexVariable& index : indices) {
    reach = reach.within(index.var, index.range->begin, index.range->end);
  }
  return reach;
}

void check_access(const Access& access, const Reach& reach, std::string_view verb, Scope& scope) {
  for (const Subscript& subscript : access.subscripts) {
    if (subscript.known_in_bounds) continue;
    const auto rule_out = [&](const Index& excess, std::string_view where) {
      for (const Hazard& hazard : reach.hazards(excess)) {
        const std::string overrun = fmt::format("`{}` {} {} of `{}`", scope.quote(access.span),
                                                verb, where, access.tensor.text);
        if (!hazard.slack) {
          scope.fail(
              subscript.span, hazard.certain ? overrun : "cannot rule out that " + overrun,
              "narrow a range with `where`, or guard the read, as in `i > 0 ? X(i - 1) : 0`");
        }
        scope.require(*hazard.slack, overrun);
      }
    };
    rule_out(-subscript.position - 1, "before the start");
    rule_out(subscript.position - subscript.extent, "past the end");
  }
}

using Reads = std::map<const ExprNode*, const Access*>;

Reads reads_of(const ResolvedStatement& statement) {
  Reads reads;
  for (const Access& read : statement.reads) reads[read.element.get()] = &read;
  return reads;
}

void check_reads(const Expr& expr, const Reach& reach, const Reads& reads, Scope& scope) {
  if (is_access(expr)) check_access(*reads.at(expr.get()), reach, "reads", scope);
  for (size_t i = 0; i < expr->operands.size(); ++i) {
    if (const std::optional<bool> outcome = outcome_that_evaluates(expr->op, i)) {
      check_reads(expr->operands[i], reach.assuming(expr->operands[0], *outcome), reads, scope);
    } else {
      check_reads(expr->operands[i], reach, reads, scope);
    }
  }
}

/// The first subscript under a condition on `index` that has an offset, and set its range.
const Subscript* guarded_offset(const Expr& expr, Var index, bool guarded, const Reads& reads) {
  if (guarded && is_access(expr)) {
    for (const Subscript& subscript : reads.at(expr.get())->subscripts) {
      if (subscript.ranged == index && substitute(subscript.position, {{index, 0}}) != 0) {
        return &subscript;
      }
    }
  }
  for (size_t i = 0; i < expr->operands.size(); ++i) {
    const bool is_guarded =
        guarded || (outcome_that_evaluates(expr->op, i) && uses(expr->operands[0], index));
    if (const Subscript* found = guarded_offset(expr->operands[i], index, is_guarded, reads)) {
      return found;
    }
  }
  return nullptr;
}

}  // namespace

std::vector<std::string> ignored_guards(const ResolvedStatement& statement, const Scope& scope) {
  const Reads reads = reads_of(statement);
  std::vector<std::string> warnings;
  for (const IndexVariable& index : statement.indices) {
    const Subscript* subscript = guarded_offset(statement.value.expr, index.var, false, reads);
    if (subscript == nullptr) continue;
    const auto text = [&](const Index& bound) { return to_string(bound, scope.program.var_names); };
    warnings.push_back(source_message(
        scope.source, subscript->span, "warning",
        fmt::format("this read is guarded, but still counts for the range of `{}`, which is {}:{}",
                    index.name.text, text(index.range->begin), text(index.range->end)),
        fmt::format("state the range that you mean, as in `where {} in 0:{}`", index.name.text,
                    text(subscript->extent))));
  }
  return warnings;
}

void check_bounds(const ResolvedStatement& statement, Scope& scope) {
  check_reads(statement.value.expr, reach_of(statement.indices, scope), reads_of(statement), scope);
  if (statement.target) {
    // An element is written even where there is nothing to reduce.
    const Reach written = reach_of(std::span(statement.indices).first(statement.rank()), scope);
    check_access(*statement.target, written, "writes", scope);
  }
}

}  // namespace strop::notation
