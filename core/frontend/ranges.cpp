#include "core/frontend/ranges.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <utility>

#include "core/frontend/limits.h"
#include "core/support/text.h"

namespace strop::notation {
namespace {

/// Solves `low <= index <= high` for one variable, for all values of the others at once.
class Solver {
 public:
  Solver(Var unknown, const std::map<Var, Range>& known, const Facts& facts, const Scope& scope)
      : unknown_(unknown), known_(known), facts_(facts), scope_(scope) {}

  /// Empty unless `index` is affine in the unknown, or a floor division of such an index.
  std::optional<Range> solve(const Index& index, const Range& allowed) {
    const auto division = std::ranges::find_if(index.terms(), [&](const Index::Term& term) {
      return term.atom.kind == Atom::Kind::Quotient && term.atom.left().uses(unknown_);
    });
    if (division != index.terms().end()) return solve_division(index, *division, allowed);

    const Index rest = substitute(index, {{unknown_, 0}});
    const Index stride = substitute(index, {{unknown_, 1}}) - rest;
    if (index != (stride * unknown_) + rest) return std::nullopt;
    return solve_affine(stride, rest, allowed);
  }

  /// False if it divided by a size, whose value 0 the solution does not cover.
  bool is_airtight() const { return airtight_; }

 private:
  /// The values of `x` for which `stride * x + rest` is allowed.
  std::optional<Range> solve_affine(const Index& stride, const Index& rest, const Range& allowed) {
    if (stride == 0 || !scope_.in_sizes_alone(stride)) return std::nullopt;
    const std::optional<Range> offsets = range_over(rest, known_, facts_);
    if (!offsets) return std::nullopt;
    const Index low = allowed.low - offsets->low;
    const Index high = allowed.high - offsets->high;
    airtight_ = airtight_ && stride.as_constant();
    if (scope_.facts.proves(stride)) return Range{ceil_div(low, stride), floor_div(high, stride)};
    if (!scope_.facts.proves(-stride)) return std::nullopt;
    return Range{ceil_div(-high, -stride), floor_div(-low, -stride)};
  }

  std::optional<Range> solve_division(const Index& index, const Index::Term& division,
                                      const Range& allowed) {
    const Index& divisor = division.atom.right();
    if (!scope_.in_sizes_alone(divisor)) return std::nullopt;
    Index rest = index - Index(division.atom, division.coefficient);
    Index dividend = division.atom.left();

    // The normal form takes multiples of the divisor out of a division. Put them back.
    if (divisor.as_constant() && std::abs(division.coefficient) == 1) {
      dividend = dividend + (rest * divisor * division.coefficient);
      rest = 0;
    }
    if (rest.uses(unknown_)) return std::nullopt;
    const std::optional<Range> quotients = solve_affine(division.coefficient, rest, allowed);
    if (!quotients) return std::nullopt;
    return solve(dividend, {quotients->low * divisor, ((quotients->high + 1) * divisor) - 1});
  }

  Var unknown_;
  const std::map<Var, Range>& known_;
  const Facts& facts_;
  const Scope& scope_;
  bool airtight_ = true;
};

int nesting_of(const Index& index) {
  int deepest = 0;
  for (const auto& [atom, coefficient] : index.terms()) {
    if (atom.is_variable()) continue;
    deepest = std::max({deepest, 1 + nesting_of(atom.left()), 1 + nesting_of(atom.right())});
  }
  return deepest;
}

/// `max(0, a) - 2` is positive where `a - 2` is, and equal to it there. So the extents along a
/// chain of stencils need not nest.
Index without_inner_clamp(const Index& length, const Facts& facts) {
  for (const auto& [atom, coefficient] : length.terms()) {
    if (atom.kind != Atom::Kind::Max || coefficient != 1 || atom.left() != 0) continue;
    const Index rest = length - Index(atom);
    if (facts.proves(-rest)) return atom.right() + rest;
  }
  return length;
}

class Inference {
 public:
  Inference(ResolvedStatement& statement, const Scope& scope)
      : statement_(statement), scope_(scope), facts_(scope.facts) {
    for (Access& read : statement.reads) add_subscripts(read);
    if (statement.target && statement.syntax.assign.fold) add_subscripts(*statement.target);
  }

  void run() {
    learn_ranges();
    while (known_.size() < statement_.indices.size()) {
      for (Subscript* subscript : subscripts_) use(*subscript);
      const size_t before = known_.size();
      learn_ranges();
      if (known_.size() == before) refuse();
    }
  }

 private:
  void add_subscripts(Access& access) {
    for (Subscript& subscript : access.subscripts) subscripts_.push_back(&subscript);
  }

  /// Ends a round: the ranges that it found count as known from here on.
  void learn_ranges() {
    for (const IndexVariable& index : statement_.indices) {
      if (!index.range || known_.contains(index.var)) continue;
      const Index& begin = index.range->begin;
      if (nesting_of(index.range->end - begin) > kMaxExtentNesting) {
        scope_.fail(index.name.span,
                    fmt::format("the range of `{}` nests deeper than the limit of {} levels",
                                index.name.text, kMaxExtentNesting),
                    "give it a simpler one with `where`, or write numbers in place of some sizes");
      }
      known_[index.var] = {begin, begin + extent_of(*index.range, scope_.facts) - 1};
      facts_.assume_range(index.var, begin, index.range->end);
    }
  }

  std::vector<IndexVariable*> unknowns_of(const Subscript& subscript) const {
    std::vector<IndexVariable*> unknowns;
    for (IndexVariable& index : statement_.indices) {
      if (!known_.contains(index.var) && subscript.position.uses(index.var)) {
        unknowns.push_back(&index);
      }
    }
    return unknowns;
  }

  void use(Subscript& subscript) {
    const std::vector<IndexVariable*> unknowns = unknowns_of(subscript);
    if (unknowns.size() != 1) return;
    IndexVariable& index = *unknowns.front();
    Solver solver(index.var, known_, facts_, scope_);
    const auto solution = solver.solve(subscript.position, {0, subscript.extent - 1});
    if (!solution) return;
    subscript.known_in_bounds = solver.is_airtight();
    subscript.ranged = index.var;

    const Index end = solution->high + 1;
    const IndexRange so_far = index.range.value_or(IndexRange{0, end});
    index.range = {scope_.facts.simplify(max(so_far.begin, solution->low)),
                   scope_.facts.simplify(min(so_far.end, end))};
    if (count_atoms(index.range->end - index.range->begin) > kMaxIndexAtoms) {
      scope_.fail(subscript.span,
                  fmt::format("the range of `{}` is past the limit of {} terms", index.name.text,
                              kMaxIndexAtoms),
                  range_hint(index));
    }
  }

  static std::string range_hint(const IndexVariable& index) {
    return fmt::format("give it one, as in `where {} in 0:3`", index.name.text);
  }

  const Operand* computed_subscript_with(Var var) const {
    for (const Access& read : statement_.reads) {
      for (const Operand& operand : read.computed) {
        if (uses(operand.value.expr, var)) return &operand;
      }
    }
    return nullptr;
  }

  /// Blames the last index without a range: a reduced one is usually the one to bound.
  [[noreturn]] void refuse() const {
    const IndexVariable& index =
        *std::ranges::find_if(statement_.indices.rbegin(), statement_.indices.rend(),
                              [](const IndexVariable& each) { return !each.range; });
    const auto subscript = std::ranges::find_if(
        subscripts_, [&](const Subscript* each) { return each->position.uses(index.var); });
    const std::string cause = fmt::format("cannot infer the range of `{}`: ", index.name.text);
    if (subscript == subscripts_.end()) {
      if (const Operand* computed = computed_subscript_with(index.var)) {
        scope_.fail(computed->span, cause + "this subscript is known only as the kernel runs",
                    range_hint(index));
      }
      scope_.fail(index.name.span, cause + "it is in no subscript that is read", range_hint(index));
    }

    std::vector<std::string> companions;
    for (const IndexVariable* other : unknowns_of(**subscript)) {
      if (other != &index) companions.push_back(other->name.text);
    }
    scope_.fail((*subscript)->span,
                cause + (companions.empty() ? "this subscript is not affine in it"
                                            : "it only appears beside " + quoted_list(companions)),
                range_hint(index));
  }

  ResolvedStatement& statement_;
  const Scope& scope_;
  std::vector<Subscript*> subscripts_;
  std::map<Var, Range> known_;
  Facts facts_;  ///< Of sizes and known indices. They hold wherever anything is evaluated.
};

}  // namespace

void infer_ranges(ResolvedStatement& statement, const Scope& scope) {
  Inference(statement, scope).run();
}

Index extent_of(const IndexRange& range, const Facts& facts) {
  return facts.simplify(max(without_inner_clamp(range.end - range.begin, facts), 0));
}

}  // namespace strop::notation
