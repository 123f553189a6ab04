#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace strop {

/// A size symbol, an axis or a loop counter. Its display name is in the program that owns it.
enum class Var : int32_t {};

class Index;

/// The part of an index that linear algebra cannot look into.
struct Atom {
  enum class Kind : uint8_t { Variable, Product, Quotient, Remainder, Min, Max };

  Kind kind = Kind::Variable;
  Var var{};                                                ///< For a Variable.
  std::shared_ptr<const std::pair<Index, Index>> operands;  ///< For every other kind.

  bool is_variable() const { return kind == Kind::Variable; }
  const Index& left() const;
  const Index& right() const;

  std::strong_ordering operator<=>(const Atom& other) const;
  bool operator==(const Atom& other) const { return (*this <=> other) == 0; }
};

/// An integer expression for subscripts, extents and loop bounds, kept apart from data.
///
/// It is always in a normal form, a constant plus a sorted sum of coefficient × atom, so equal
/// affine expressions compare equal and no rule-based simplifier is needed. Its arithmetic is
/// exact: a coefficient that leaves 64 bits throws InputError.
class Index {
 public:
  struct Term {
    Atom atom;
    int64_t coefficient = 1;

    std::strong_ordering operator<=>(const Term&) const = default;
  };

  Index() = default;
  Index(int64_t constant) : constant_(constant) {}
  Index(Var var) : Index(Atom{.var = var}) {}
  explicit Index(Atom atom, int64_t coefficient = 1);

  int64_t constant() const { return constant_; }
  const std::vector<Term>& terms() const { return terms_; }

  std::optional<int64_t> as_constant() const;
  std::optional<Var> as_var() const;

  /// Whether `var` appears anywhere, inside atoms too.
  bool uses(Var var) const;

  /// The `c` for which this is `c * var` plus terms without `var`. Empty if it is not affine in
  /// `var` with a constant coefficient; 0 if it does not use `var`.
  std::optional<int64_t> stride(Var var) const;

  friend Index operator+(const Index& a, const Index& b);
  friend Index operator*(const Index& a, const Index& b);

  /// A structural order, for containers. It does not compare values.
  std::strong_ordering operator<=>(const Index&) const = default;

 private:
  int64_t constant_ = 0;
  std::vector<Term> terms_;
};

Index operator+(const Index& a, const Index& b);
Index operator*(const Index& a, const Index& b);
Index operator-(const Index& a, const Index& b);
Index operator-(const Index& a);

/// Division floors and the remainder matches it. The divisor must not be negative; 0 gives 0.
Index floor_div(const Index& a, const Index& b);
Index floor_mod(const Index& a, const Index& b);
Index ceil_div(const Index& a, const Index& b);
Index min(const Index& a, const Index& b);
Index max(const Index& a, const Index& b);

/// The operation of a compound atom of that kind, applied to other operands.
Index combine(Atom::Kind kind, const Index& left, const Index& right);

using Substitution = std::map<Var, Index>;

/// Replaces variables, all at once.
Index substitute(const Index& index, const Substitution& values);

/// The index's value when each variable has the one that `value_of` gives.
int64_t evaluate(const Index& index, const std::function<int64_t(Var)>& value_of);

/// The variables that appear in `index`, sorted, each once.
std::vector<Var> variables(const Index& index);

/// The product of the extents.
Index element_count(const std::vector<Index>& shape);

/// The position of an element in a dense row-major tensor.
Index row_major_offset(const std::vector<Index>& subscripts, const std::vector<Index>& shape);

}  // namespace strop
