#include "core/frontend/bounds.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <span>
#include <utility>

#include "core/frontend/elimination.h"

namespace strop::notation {
namespace {

/// A disjunction of conjunctions: at least one of them holds where an expression is evaluated.
using Guard = std::vector<Constraints>;

// Past these a guard learns nothing more, which is safe and keeps checking fast.
constexpr size_t kMostCases = 32;
constexpr size_t kMostConditions = 32;

/// `guard`, where `condition` is also known to have the value `outcome`.
Guard assuming(Guard guard, const Expr& condition, bool outcome) {
  if (condition->op == Op::Not) return assuming(std::move(guard), condition->operands[0], !outcome);
  if (condition->op == Op::NonNegative) {
    const Index& index = condition->indices[0];
    for (Constraints& each : guard) {
      if (each.size() < kMostConditions) each.push_back(outcome ? index : -index - 1);
    }
    return guard;
  }
  if (condition->op != Op::And && condition->op != Op::Or) return guard;

  Guard first = assuming(guard, condition->operands[0], outcome);
  if ((condition->op == Op::And) == outcome) {
    return assuming(std::move(first), condition->operands[1], outcome);
  }
  std::ranges::move(assuming(guard, condition->operands[1], outcome), std::back_inserter(first));
  return first.size() <= kMostCases ? first : guard;
}

/// The indices that an access runs over, and the constraints that keep them in their ranges.
struct Domain {
  std::vector<Var> variables;
  Constraints constraints;
};

Domain domain_of(std::span<const IndexVariable> indices) {
  Domain domain;
  for (const IndexVariable& index : indices) {
    const IndexRange& range = index.range.value();
    domain.variables.push_back(index.var);
    domain.constraints.push_back(index.var - range.begin);
    domain.constraints.push_back(range.end - 1 - index.var);
  }
  return domain;
}

/// One way for an access to leave its tensor.
struct Overrun {
  Index excess;  ///< Non-negative where it happens.
  std::string description;
  Span span;
};

class BoundsChecker {
 public:
  BoundsChecker(std::span<const IndexVariable> indices, Scope& scope)
      : scope_(scope), domain_(domain_of(indices)), domain_facts_(scope.facts) {
    for (const IndexVariable& index : indices) {
      domain_facts_.assume_range(index.var, index.range->begin, index.range->end);
      domain_facts_.assume(index.range->end - index.range->begin - 1);
    }
  }

  void check_reads(const Expr& value, const std::vector<Access>& reads) {
    for (const Access& read : reads) reads_[read.element.get()] = &read;
    walk(value, Guard(1));
  }

  void check_access(const Access& access, const Guard& guard, std::string_view verb) {
    for (const Subscript& subscript : access.subscripts) {
      if (subscript.known_in_bounds) continue;
      const auto overrun = [&](Index excess, std::string_view where) {
        return Overrun{std::move(excess),
                       fmt::format("`{}` {} {} of `{}`", scope_.quote(access.span), verb, where,
                                   access.tensor.text),
                       subscript.span};
      };
      for (const Constraints& conditions : guard) {
        rule_out(overrun(-subscript.position - 1, "before the start"), conditions);
        rule_out(overrun(subscript.position - subscript.extent, "past the end"), conditions);
      }
    }
  }

 private:
  void walk(const Expr& expr, const Guard& guard) {
    const std::vector<Expr>& operands = expr->operands;
    if (is_access(expr)) check_access(*reads_.at(expr.get()), guard, "reads");
    if (expr->op == Op::Select || expr->op == Op::And || expr->op == Op::Or) {
      walk(operands[0], guard);
      walk(operands[1], assuming(guard, operands[0], expr->op != Op::Or));
      if (expr->op == Op::Select) walk(operands[2], assuming(guard, operands[0], false));
    } else {
      for (const Expr& operand : operands) walk(operand, guard);
    }
  }

  /// Finds the sizes for which the overrun can happen, and requires that the sizes be others.
  void rule_out(const Overrun& overrun, const Constraints& conditions) {
    Facts facts = domain_facts_;
    for (const Index& condition : conditions) facts.assume(condition);
    if (facts.proves(-overrun.excess - 1)) return;

    Constraints system = domain_.constraints;
    system.push_back(overrun.excess);
    std::ranges::copy(conditions, std::back_inserter(system));
    const std::optional<Shadow> shadow = eliminate(system, domain_.variables, scope_.facts);
    if (!shadow) return;

    const auto inevitable = [&](const Index& each) { return domain_facts_.proves(each); };
    if (std::ranges::all_of(shadow->constraints, inevitable)) {
      scope_.fail(
          overrun.span,
          shadow->exact ? overrun.description : "cannot rule out that " + overrun.description,
          "narrow a range with `where`, or guard the read, as in `i > 0 ? X(i - 1) : 0`");
    }
    Index slack = -shadow->constraints.front() - 1;
    for (const Index& each : shadow->constraints)
      slack = scope_.facts.simplify(max(slack, -each - 1));
    scope_.require(slack, overrun.description);
  }

  Scope& scope_;
  Domain domain_;
  Facts domain_facts_;  ///< What holds if the domain has any point.
  std::map<const ExprNode*, const Access*> reads_;
};

}  // namespace

void check_bounds(const ResolvedStatement& statement, Scope& scope) {
  BoundsChecker(statement.indices, scope).check_reads(statement.value.expr, statement.reads);
  if (statement.target) {
    // An element is written even where there is nothing to reduce.
    BoundsChecker(std::span(statement.indices).first(statement.rank()), scope)
        .check_access(*statement.target, Guard(1), "writes");
  }
}

}  // namespace strop::notation
