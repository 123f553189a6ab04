#include "core/ir/index.h"

#include <algorithm>
#include <numeric>

#include "core/support/error.h"
#include "core/support/integers.h"

namespace strop {
namespace {

using Kind = Atom::Kind;

/// A product of n sums has 2^n terms.
constexpr size_t kMostProductTerms = 1024;

int64_t narrow(__int128_t value) {
  // INT64_MIN is left out, so that every coefficient can be negated.
  if (value > INT64_MAX || value <= INT64_MIN) {
    throw InputError("a size or a subscript does not fit in 64 bits");
  }
  return static_cast<int64_t>(value);
}

Atom compound(Kind kind, Index left, Index right) {
  return {.kind = kind,
          .operands = std::make_shared<std::pair<Index, Index>>(std::move(left), std::move(right))};
}

/// A product is a chain of sorted factors, so that the order of multiplication does not show.
Atom product(const Atom& a, const Atom& b) {
  const auto operand = [](const Index& index) { return index.terms().front().atom; };
  if (b.kind == Kind::Product) return product(product(a, operand(b.left())), operand(b.right()));
  if (a.kind == Kind::Product && b < operand(a.right())) {
    return compound(Kind::Product, Index(product(operand(a.left()), b)), a.right());
  }
  if (a.kind != Kind::Product && b < a) return compound(Kind::Product, Index(b), Index(a));
  return compound(Kind::Product, Index(a), Index(b));
}

/// `index = quotient * divisor + rest`, moving out all that divides evenly.
struct Division {
  Index quotient;
  Index rest;
};

Division divide_terms(const Index& index, int64_t divisor) {
  Division parts{floor_div(index.constant(), divisor), floor_mod(index.constant(), divisor)};
  for (const auto& [atom, coefficient] : index.terms()) {
    if (coefficient % divisor == 0) {
      parts.quotient = parts.quotient + Index(atom, coefficient / divisor);
    } else {
      parts.rest = parts.rest + Index(atom, coefficient);
    }
  }
  return parts;
}

Index extremum(Kind kind, const Index& a, const Index& b) {
  if (a.terms() == b.terms()) return (a.constant() < b.constant()) == (kind == Kind::Min) ? a : b;
  const bool in_order = a.terms() < b.terms();
  return Index(in_order ? compound(kind, a, b) : compound(kind, b, a));
}

void collect_variables(const Index& index, std::vector<Var>& found) {
  for (const auto& [atom, coefficient] : index.terms()) {
    if (atom.is_variable()) {
      found.push_back(atom.var);
    } else {
      collect_variables(atom.left(), found);
      collect_variables(atom.right(), found);
    }
  }
}

bool atom_uses(const Atom& atom, Var var) {
  return atom.is_variable() ? atom.var == var : atom.left().uses(var) || atom.right().uses(var);
}

int64_t evaluate(const Atom& atom, const std::function<int64_t(Var)>& value_of) {
  if (atom.is_variable()) return value_of(atom.var);
  return combine(atom.kind, evaluate(atom.left(), value_of), evaluate(atom.right(), value_of))
      .constant();
}

}  // namespace

const Index& Atom::left() const { return operands->first; }
const Index& Atom::right() const { return operands->second; }

std::strong_ordering Atom::operator<=>(const Atom& other) const {
  if (kind != other.kind) return kind <=> other.kind;
  if (is_variable()) return var <=> other.var;
  return operands == other.operands ? std::strong_ordering::equal : *operands <=> *other.operands;
}

Index::Index(Atom atom, int64_t coefficient) {
  if (coefficient != 0) terms_.push_back({std::move(atom), coefficient});
}

std::optional<int64_t> Index::as_constant() const {
  return terms_.empty() ? std::optional(constant_) : std::nullopt;
}

std::optional<Var> Index::as_var() const {
  if (constant_ != 0 || terms_.size() != 1) return std::nullopt;
  const auto& [atom, coefficient] = terms_.front();
  return atom.is_variable() && coefficient == 1 ? std::optional(atom.var) : std::nullopt;
}

bool Index::uses(Var var) const {
  return std::ranges::any_of(terms_, [&](const Term& term) { return atom_uses(term.atom, var); });
}

std::optional<int64_t> Index::stride(Var var) const {
  int64_t found = 0;
  for (const auto& [atom, coefficient] : terms_) {
    if (!atom_uses(atom, var)) continue;
    if (!atom.is_variable()) return std::nullopt;
    found = coefficient;
  }
  return found;
}

Index operator+(const Index& a, const Index& b) {
  Index sum = narrow(__int128_t{a.constant_} + b.constant_);
  sum.terms_.reserve(a.terms_.size() + b.terms_.size());
  auto next = b.terms_.begin();
  for (Index::Term term : a.terms_) {
    for (; next != b.terms_.end() && next->atom < term.atom; ++next) sum.terms_.push_back(*next);
    if (next != b.terms_.end() && next->atom == term.atom) {
      term.coefficient = narrow(__int128_t{term.coefficient} + (next++)->coefficient);
    }
    if (term.coefficient != 0) sum.terms_.push_back(std::move(term));
  }
  sum.terms_.insert(sum.terms_.end(), next, b.terms_.end());
  return sum;
}

Index operator*(const Index& a, const Index& b) {
  if (b.terms_.empty()) {
    if (b.constant_ == 0) return 0;
    Index scaled = a;
    scaled.constant_ = narrow(__int128_t{a.constant_} * b.constant_);
    for (Index::Term& term : scaled.terms_) {
      term.coefficient = narrow(__int128_t{term.coefficient} * b.constant_);
    }
    return scaled;
  }
  if (a.terms_.size() * b.terms_.size() > kMostProductTerms) {
    throw InputError("multiplied out, a size or a subscript is past the limit of {} terms",
                     kMostProductTerms);
  }
  Index sum = (b * a.constant_) + ((a - a.constant_) * b.constant_);
  for (const Index::Term& x : a.terms_) {
    for (const Index::Term& y : b.terms_) {
      sum = sum + (Index(product(x.atom, y.atom), x.coefficient) * y.coefficient);
    }
  }
  return sum;
}

Index operator-(const Index& a) { return a * -1; }
Index operator-(const Index& a, const Index& b) { return a + -b; }

Index floor_div(const Index& a, const Index& b) {
  if (a == 0 || b == 0) return 0;
  if (!b.as_constant()) return Index(compound(Kind::Quotient, a, b));
  const auto [quotient, rest] = divide_terms(a, b.constant());
  if (rest.as_constant()) return quotient;

  int64_t common = b.constant();
  for (const Index::Term& term : rest.terms()) common = std::gcd(common, term.coefficient);
  const Index reduced = divide_terms(rest, common).quotient;
  return quotient + Index(compound(Kind::Quotient, reduced, b.constant() / common));
}

Index floor_mod(const Index& a, const Index& b) {
  if (a == 0 || b == 0) return 0;
  if (!b.as_constant()) return Index(compound(Kind::Remainder, a, b));
  const Index rest = divide_terms(a, b.constant()).rest;
  return rest.as_constant() ? rest : Index(compound(Kind::Remainder, rest, b));
}

Index ceil_div(const Index& a, const Index& b) { return floor_div(a + b - 1, b); }
Index min(const Index& a, const Index& b) { return extremum(Kind::Min, a, b); }
Index max(const Index& a, const Index& b) { return extremum(Kind::Max, a, b); }

Index combine(Atom::Kind kind, const Index& left, const Index& right) {
  switch (kind) {
    case Kind::Product: return left * right;
    case Kind::Quotient: return floor_div(left, right);
    case Kind::Remainder: return floor_mod(left, right);
    case Kind::Min: return min(left, right);
    case Kind::Max: return max(left, right);
    case Kind::Variable: break;
  }
  throw InternalError("a variable has no operands");
}

Index substitute(const Index& index, const Substitution& values) {
  Index sum = index.constant();
  for (const auto& [atom, coefficient] : index.terms()) {
    if (!atom.is_variable()) {
      const Index left = substitute(atom.left(), values);
      sum = sum + (combine(atom.kind, left, substitute(atom.right(), values)) * coefficient);
    } else if (const auto value = values.find(atom.var); value != values.end()) {
      sum = sum + (value->second * coefficient);
    } else {
      sum = sum + Index(atom, coefficient);
    }
  }
  return sum;
}

int64_t evaluate(const Index& index, const std::function<int64_t(Var)>& value_of) {
  int64_t sum = index.constant();
  for (const auto& [atom, coefficient] : index.terms()) {
    sum = narrow(sum + (__int128_t{coefficient} * evaluate(atom, value_of)));
  }
  return sum;
}

std::vector<Var> variables(const Index& index) {
  std::vector<Var> found;
  collect_variables(index, found);
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Index element_count(const std::vector<Index>& shape) {
  Index count = 1;
  for (const Index& extent : shape) count = count * extent;
  return count;
}

Index row_major_offset(const std::vector<Index>& subscripts, const std::vector<Index>& shape) {
  Index offset;
  for (size_t d = 0; d < subscripts.size(); ++d) offset = (offset * shape[d]) + subscripts[d];
  return offset;
}

}  // namespace strop
