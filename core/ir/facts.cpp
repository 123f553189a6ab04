#include "core/ir/facts.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/support/integers.h"

namespace strop {
namespace {

using Kind = Atom::Kind;
using Bound = std::optional<int64_t>;

/// How many times in a row a query may split into cases or lean on another fact.
constexpr int kSearchDepth = 7;

/// The sums that one query may search.
constexpr int64_t kMostSteps = 2000;

/// A sum of n minima has 2^n conjuncts.
constexpr int kMostSplits = 64;

Bound fit(__int128_t value) {
  constexpr int64_t kLimit = int64_t{1} << 62;
  return value > -kLimit && value < kLimit ? Bound(static_cast<int64_t>(value)) : std::nullopt;
}

Bound add(Bound a, Bound b) { return a && b ? fit(__int128_t{*a} + *b) : std::nullopt; }
Bound multiply(Bound a, Bound b) { return a && b ? fit(__int128_t{*a} * *b) : std::nullopt; }

/// The smaller or the larger of those that are present.
Bound either_min(Bound a, Bound b) { return a && b ? std::min(a, b) : a ? a : b; }
Bound either_max(Bound a, Bound b) { return a && b ? std::max(a, b) : a ? a : b; }

/// The smaller or the larger, if both are present.
Bound both_min(Bound a, Bound b) { return a && b ? std::min(a, b) : std::nullopt; }
Bound both_max(Bound a, Bound b) { return a && b ? std::max(a, b) : std::nullopt; }

Interval operator+(const Interval& a, const Interval& b) {
  return {add(a.low, b.low), add(a.high, b.high)};
}

Interval operator*(const Interval& a, int64_t factor) {
  if (factor < 0) return {multiply(a.high, factor), multiply(a.low, factor)};
  return {multiply(a.low, factor), multiply(a.high, factor)};
}

Interval intersect(const Interval& a, const Interval& b) {
  return {either_max(a.low, b.low), either_min(a.high, b.high)};
}

Interval extremum(bool smaller, const Interval& a, const Interval& b) {
  if (smaller) return {both_min(a.low, b.low), either_min(a.high, b.high)};
  return {either_max(a.low, b.low), both_max(a.high, b.high)};
}

bool is_natural(const Interval& a) { return a.low && *a.low >= 0; }
bool is_point(const Interval& a) { return a.low && a.low == a.high; }

Interval product(const Interval& a, const Interval& b) {
  if (is_natural(a) && is_natural(b)) {
    return {multiply(a.low, b.low).value_or(0), multiply(a.high, b.high)};
  }
  const std::array corners{multiply(a.low, b.low), multiply(a.low, b.high), multiply(a.high, b.low),
                           multiply(a.high, b.high)};
  if (std::ranges::count(corners, Bound()) > 0) return {};
  return {std::ranges::min(corners), std::ranges::max(corners)};
}

Interval quotient(const Interval& a, const Interval& divisor) {
  if (is_point(divisor)) {
    const auto divide = [&](Bound end) { return end ? floor_div(*end, *divisor.low) : end; };
    return {divide(a.low), divide(a.high)};
  }
  return {both_min(a.low, 0), both_max(a.high, 0)};
}

bool is_extremum(const Index::Term& term) {
  return term.atom.kind == Kind::Min || term.atom.kind == Kind::Max;
}

/// Whether the term is the smaller of its two scaled operands.
bool acts_as_min(const Index::Term& term) {
  return (term.atom.kind == Kind::Min) == (term.coefficient > 0);
}

bool is_constant_quotient(const Index::Term& term) {
  return term.atom.kind == Kind::Quotient && term.atom.right().as_constant();
}

Index without(const Index& index, const Index::Term& term) {
  return index - Index(term.atom, term.coefficient);
}

/// `index` with one of its `min` or `max` terms replaced by each operand in turn.
std::pair<Index, Index> cases(const Index& index, const Index::Term& term) {
  const Index rest = without(index, term);
  return {rest + (term.atom.left() * term.coefficient),
          rest + (term.atom.right() * term.coefficient)};
}

/// The whole multiple of `form` that cancels one of the terms of `index`, or 0.
int64_t cancelling_multiple(const Index& index, const Index& form) {
  for (const auto& [atom, coefficient] : form.terms()) {
    const auto term = std::ranges::find(index.terms(), atom, &Index::Term::atom);
    if (term != index.terms().end() && term->coefficient % coefficient == 0) {
      return term->coefficient / coefficient;
    }
  }
  return 0;
}

/// Moves the other terms inside a `min` or a `max` where they cancel there.
Index absorb_into_extremum(const Index& index) {
  const auto term = std::ranges::find_if(index.terms(), is_extremum);
  if (term == index.terms().end() || index.terms().size() == 1) return index;
  const auto [a, b] = cases(index, *term);
  const size_t before =
      term->atom.left().terms().size() + term->atom.right().terms().size() + index.terms().size();
  if (a.terms().size() + b.terms().size() + 1 >= before) return index;
  return acts_as_min(*term) ? min(a, b) : max(a, b);
}

void split_conjuncts(const Index& index, int& splits_left, std::vector<Index>& found) {
  for (const Index::Term& term : index.terms()) {
    if (splits_left > 0 && is_extremum(term) && acts_as_min(term)) {
      --splits_left;
      const auto [a, b] = cases(index, term);
      split_conjuncts(a, splits_left, found);
      return split_conjuncts(b, splits_left, found);
    }
    if (is_constant_quotient(term) && std::abs(term.coefficient) == 1) {
      const Index& divisor = term.atom.right();
      const Index scaled = without(index, term) * divisor;
      return split_conjuncts(term.coefficient > 0 ? scaled + term.atom.left()
                                                  : scaled + divisor - 1 - term.atom.left(),
                             splits_left, found);
    }
  }
  found.push_back(index);
}

/// One question to the facts. Once it has taken kMostSteps it searches no more, and bounds each
/// atom just once, so no formula makes it slow.
class Query {
 public:
  explicit Query(const std::map<Index, Interval>& known) : known_(known) {}

  Interval bounds(const Index& index, int depth = kSearchDepth);
  Index simplify(const Index& index);

 private:
  bool proves(const Index& index) { return is_natural(bounds(index)); }
  Interval termwise_bounds(const Index& index, int depth);
  Interval atom_bounds(const Atom& atom, int depth);
  Interval compound_bounds(const Atom& atom, int depth);
  Index simplify(const Atom& atom);
  Index rejoin_division(const Index& index);

  const std::map<Index, Interval>& known_;
  std::map<std::pair<decltype(Atom::operands), int>, Interval> atoms_;  ///< By depth too.
  int64_t steps_ = 0;
};

Interval Query::bounds(const Index& index, int depth) {
  if (steps_ >= kMostSteps) depth = 0;
  Interval found = termwise_bounds(index, depth);
  if (depth == 0 || index.terms().size() < 2) return found;
  ++steps_;

  // Terms can cancel against what is inside a `min` or a division.
  if (const auto term = std::ranges::find_if(index.terms(), is_extremum);
      term != index.terms().end()) {
    const auto [a, b] = cases(index, *term);
    found =
        intersect(found, extremum(acts_as_min(*term), bounds(a, depth - 1), bounds(b, depth - 1)));
  } else if (const auto division = std::ranges::find_if(index.terms(), is_constant_quotient);
             division != index.terms().end()) {
    const int64_t divisor = division->atom.right().constant();
    const Index scaled =
        (without(index, *division) * divisor) + (division->atom.left() * division->coefficient);
    const Interval rounding = Interval{0, divisor - 1} * -division->coefficient;
    const Interval exact = bounds(scaled, depth - 1) + rounding;
    found = intersect(found, quotient(exact + Interval{divisor - 1, 0}, {divisor, divisor}));
  }

  for (const auto& [form, interval] : known_) {
    const int64_t multiple = form.terms().size() > 1 ? cancelling_multiple(index, form) : 0;
    if (multiple == 0) continue;
    const Index rest = index - (form * multiple);
    if (rest.terms().size() > index.terms().size()) continue;
    found = intersect(found, (interval * multiple) + bounds(rest, std::min(depth - 1, 1)));
  }
  return found;
}

Interval Query::termwise_bounds(const Index& index, int depth) {
  Interval sum{index.constant(), index.constant()};
  for (const auto& [atom, coefficient] : index.terms()) {
    Interval interval = atom_bounds(atom, depth);
    if (const auto known = known_.find(Index(atom)); known != known_.end()) {
      interval = intersect(interval, known->second);
    }
    sum = sum + (interval * coefficient);
  }
  return sum;
}

Interval Query::atom_bounds(const Atom& atom, int depth) {
  if (atom.is_variable()) return {};
  // A lone atom loses nothing to this step; beside others, `bounds` opens it up anyway.
  depth = std::min(depth, 2);
  const auto [entry, is_new] = atoms_.try_emplace({atom.operands, depth});
  if (is_new) entry->second = compound_bounds(atom, depth);
  return entry->second;
}

Interval Query::compound_bounds(const Atom& atom, int depth) {
  const Interval a = bounds(atom.left(), depth);
  const Interval b = bounds(atom.right(), depth);
  if (atom.kind == Kind::Product) return product(a, b);
  if (atom.kind == Kind::Quotient) return quotient(a, b);
  if (atom.kind == Kind::Remainder) {
    return {0, either_min(both_max(add(b.high, -1), 0), is_natural(a) ? a.high : std::nullopt)};
  }
  return extremum(atom.kind == Kind::Min, a, b);
}

Index Query::simplify(const Index& index) {
  Index sum = index.constant();
  for (const auto& [atom, coefficient] : index.terms()) sum = sum + (simplify(atom) * coefficient);
  if (sum.as_constant()) return sum;
  if (const Interval interval = bounds(sum); is_point(interval)) return *interval.low;
  return absorb_into_extremum(rejoin_division(sum));
}

Index Query::simplify(const Atom& atom) {
  // Even a variable of one value stays, as the facts about its sums would no longer match.
  if (atom.is_variable()) return Index(atom);
  const Index a = simplify(atom.left());
  const Index b = simplify(atom.right());
  if (atom.kind == Kind::Min || atom.kind == Kind::Max) {
    const Interval gap = bounds(a - b);
    if (is_natural(gap)) return atom.kind == Kind::Min ? b : a;
    if (is_natural(gap * -1)) return atom.kind == Kind::Min ? a : b;
  } else if (atom.kind != Kind::Product) {
    const Interval whole = b.as_constant()                  ? quotient(bounds(a), bounds(b))
                           : proves(a) && proves(b - 1 - a) ? Interval{0, 0}
                                                            : Interval{};
    if (is_point(whole) && b != 0) {
      return atom.kind == Kind::Quotient ? *whole.low : a - (b * *whole.low);
    }
  }
  return combine(atom.kind, a, b);
}

/// Turns `x / d * d + x % d` back into `x`, as after fusing two loops of a dense tensor.
Index Query::rejoin_division(const Index& index) {
  for (const Index::Term& term : index.terms()) {
    if (term.atom.kind != Kind::Remainder) continue;
    const Index& whole = term.atom.left();
    const Index& divisor = term.atom.right();
    const Index multiples = floor_div(whole, divisor) * divisor * term.coefficient;
    const Index rest = without(index, term) - multiples;
    if (rest.terms().size() + 1 < index.terms().size() && proves(divisor - 1)) {
      return rejoin_division(rest + (whole * term.coefficient));
    }
  }
  return index;
}

}  // namespace

std::vector<Index> conjuncts(const Index& index) {
  int splits_left = kMostSplits;
  std::vector<Index> found;
  split_conjuncts(index, splits_left, found);
  return found;
}

int64_t count_atoms(const Index& index) {
  int64_t count = 0;
  for (const auto& [atom, coefficient] : index.terms()) {
    count += atom.is_variable() ? 1 : 1 + count_atoms(atom.left()) + count_atoms(atom.right());
  }
  return count;
}

void Facts::assume(const Index& index) {
  for (const Index& part : conjuncts(index)) {
    if (part.as_constant()) continue;

    // `max(a, b) >= 0` says something of one operand once the other is ruled out.
    if (const auto term = std::ranges::find_if(part.terms(), is_extremum);
        term != part.terms().end()) {
      const auto [a, b] = cases(part, *term);
      const Index* other = proves(-a - 1) ? &b : proves(-b - 1) ? &a : nullptr;
      if (other != nullptr) assume(*other);
      // A bound on one variable says it all, so the extents of many stages make just one fact.
      if (other != nullptr && part.terms().size() == 1 && (*other - other->constant()).as_var()) {
        continue;
      }
    }

    int64_t scale = 0;
    for (const Index::Term& term : part.terms()) scale = std::gcd(scale, term.coefficient);
    const Index form = floor_div(part - part.constant(), scale);
    const int64_t low = ceil_div(-part.constant(), scale);
    const bool flipped = form.terms().front().coefficient < 0;
    Interval& known = known_[flipped ? -form : form];
    known = intersect(known, flipped ? Interval{.high = -low} : Interval{.low = low});
  }
}

void Facts::assume_range(Var var, const Index& begin, const Index& end) {
  // Constant bounds too, as a question about `var` alone is not traced through other variables.
  if (const Bound low = bounds(begin).low) assume(Index(var) - *low);
  if (const Bound high = bounds(end).high) assume(Index(*high - 1) - var);
  assume(var - begin);
  assume(end - 1 - var);
}

Interval Facts::bounds(const Index& index) const { return Query(known_).bounds(index); }

bool Facts::proves(const Index& index) const { return is_natural(bounds(index)); }

Index Facts::simplify(const Index& index) const { return Query(known_).simplify(index); }

}  // namespace strop
