#include "core/frontend/reach.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace strop {
namespace {

// Past these nothing more is learnt, which is safe and keeps checking fast.
constexpr size_t kMostCases = 32;
constexpr size_t kMostConditions = 32;

/// Given that `count` is positive: if it is a product of naturals, so is each of them.
void assume_factors(const Index& count, Facts& facts) {
  if (count.constant() != 0 || count.terms().size() != 1) return;
  const Atom& atom = count.terms().front().atom;
  if (atom.kind != Atom::Kind::Product || !facts.proves(atom.left()) || !facts.proves(atom.right()))
    return;
  for (const Index& factor : {atom.left(), atom.right()}) {
    facts.assume(factor - 1);
    assume_factors(factor, facts);
  }
}

/// Also sees through a division by a size, as when `i < m * n` keeps `i / n` below `m`.
bool is_negative(const Index& index, const Facts& facts) {
  if (facts.proves(-index - 1)) return true;
  return std::ranges::any_of(index.terms(), [&](const Index::Term& term) {
    const Atom& atom = term.atom;
    const bool divides = atom.kind == Atom::Kind::Quotient || atom.kind == Atom::Kind::Remainder;
    if (!divides || term.coefficient != 1 || !facts.proves(atom.right() - 1)) return false;
    const Index limit = Index(atom) - index;
    if (atom.kind == Atom::Kind::Remainder) return facts.proves(limit - atom.right());
    return facts.proves((limit * atom.right()) - 1 - atom.left());
  });
}

}  // namespace

Reach Reach::within(Var var, const Index& begin, const Index& end) const {
  Reach inside = *this;
  inside.variables_.push_back(var);
  inside.ranges_.push_back(var - begin);
  inside.ranges_.push_back(end - 1 - var);
  inside.in_ranges_.assume_range(var, begin, end);
  inside.in_ranges_.assume(end - begin - 1);
  assume_factors(end - begin, inside.in_ranges_);
  return inside;
}

Reach Reach::assuming(const Expr& condition, bool outcome) const {
  Reach narrower = *this;
  narrower.assume(condition, outcome);
  return narrower;
}

Reach Reach::sometimes() const {
  Reach uncertain = *this;
  uncertain.exact_ = false;
  return uncertain;
}

void Reach::assume(const Expr& condition, bool outcome) {
  const std::vector<Expr>& operands = condition->operands;
  if (condition->op == Op::Not) {
    assume(operands[0], !outcome);
  } else if (condition->op == Op::NonNegative) {
    const Index& index = condition->indices[0];
    for (Constraints& each : cases_) {
      if (each.size() < kMostConditions) {
        each.push_back(outcome ? index : -index - 1);
      } else {
        exact_ = false;
      }
    }
  } else if (condition->op == (outcome ? Op::And : Op::Or)) {
    assume(operands[0], outcome);
    assume(operands[1], outcome);
  } else if (condition->op == Op::And || condition->op == Op::Or) {
    std::vector<Constraints> before = cases_;
    assume(operands[0], outcome);
    std::vector<Constraints> either = std::exchange(cases_, before);
    assume(operands[1], outcome);
    std::ranges::move(cases_, std::back_inserter(either));
    exact_ = exact_ && either.size() <= kMostCases;
    cases_ = std::move(either.size() <= kMostCases ? either : before);
  } else {
    exact_ = false;
  }
}

std::vector<Hazard> Reach::hazards(const Index& excess) const {
  std::vector<Hazard> found;
  for (const Constraints& conditions : cases_) {
    if (std::optional<Hazard> each = hazard(excess, conditions)) found.push_back(std::move(*each));
  }
  return found;
}

/// Finds the sizes for which it can happen, so as to ask that the sizes be others.
std::optional<Hazard> Reach::hazard(const Index& excess, const Constraints& conditions) const {
  Facts facts = in_ranges_;
  for (const Index& condition : conditions) facts.assume(condition);
  if (is_negative(excess, facts)) return std::nullopt;

  Constraints system = ranges_;
  system.push_back(excess);
  std::ranges::copy(conditions, std::back_inserter(system));
  const std::optional<Shadow> shadow = eliminate(system, variables_, sizes_);
  if (!shadow) return std::nullopt;

  Hazard found{.certain = exact_ && shadow->exact};
  const auto inevitable = [&](const Index& each) { return in_ranges_.proves(each); };
  if (std::ranges::all_of(shadow->constraints, inevitable)) return found;
  Index slack = -shadow->constraints.front() - 1;
  for (const Index& each : shadow->constraints) slack = sizes_.simplify(max(slack, -each - 1));
  found.slack = std::move(slack);
  return found;
}

std::optional<bool> outcome_that_evaluates(Op op, size_t operand) {
  if (operand == 0 || (op != Op::Select && op != Op::And && op != Op::Or)) return std::nullopt;
  return operand == 1 && op != Op::Or;
}

}  // namespace strop
