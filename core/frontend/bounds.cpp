#include "core/frontend/bounds.h"

#include <map>
#include <span>

#include "core/frontend/reach.h"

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

}  // namespace

void check_bounds(const ResolvedStatement& statement, Scope& scope) {
  Reads reads;
  for (const Access& read : statement.reads) reads[read.element.get()] = &read;
  check_reads(statement.value.expr, reach_of(statement.indices, scope), reads, scope);
  if (statement.target) {
    // An element is written even where there is nothing to reduce.
    const Reach written = reach_of(std::span(statement.indices).first(statement.rank()), scope);
    check_access(*statement.target, written, "writes", scope);
  }
}

}  // namespace strop::notation
