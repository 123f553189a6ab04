#include "core/ir/facts.h"

namespace strop {
namespace {

using Kind = Atom::Kind;

bool is_point(const Range& range) { return range.low == range.high; }

std::optional<Range> product(const Range& a, const Range& b, const Facts& facts) {
  if (is_point(a) && facts.proves(a.low)) return Range{a.low * b.low, a.low * b.high};
  if (is_point(b) && facts.proves(b.low)) return Range{a.low * b.low, a.high * b.low};
  if (facts.proves(a.low) && facts.proves(b.low)) return Range{a.low * b.low, a.high * b.high};
  return std::nullopt;
}

std::optional<Range> atom_range(const Atom& atom, const std::map<Var, Range>& box,
                                const Facts& facts) {
  if (atom.is_variable()) {
    const auto found = box.find(atom.var);
    return found == box.end() ? Range{atom.var, atom.var} : found->second;
  }
  const std::optional<Range> a = range_over(atom.left(), box, facts);
  const std::optional<Range> b = range_over(atom.right(), box, facts);
  if (!a || !b) return std::nullopt;

  const bool increasing = atom.kind == Kind::Min || atom.kind == Kind::Max ||
                          (atom.kind == Kind::Quotient && is_point(*b));
  if (increasing || (is_point(*a) && is_point(*b))) {
    return Range{combine(atom.kind, a->low, b->low), combine(atom.kind, a->high, b->high)};
  }
  if (atom.kind == Kind::Product) return product(*a, *b, facts);
  if (atom.kind == Kind::Quotient) return Range{min(a->low, 0), max(a->high, 0)};
  return Range{0, facts.simplify(max(b->high - 1, 0))};
}

}  // namespace

std::optional<Range> range_over(const Index& index, const std::map<Var, Range>& box,
                                const Facts& facts) {
  Range sum{index.constant(), index.constant()};
  for (const auto& [atom, coefficient] : index.terms()) {
    const std::optional<Range> range = atom_range(atom, box, facts);
    if (!range) return std::nullopt;
    sum.low = sum.low + ((coefficient > 0 ? range->low : range->high) * coefficient);
    sum.high = sum.high + ((coefficient > 0 ? range->high : range->low) * coefficient);
  }
  return sum;
}

}  // namespace strop
