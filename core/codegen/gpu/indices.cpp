#include "core/codegen/gpu/indices.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "core/codegen/gpu/arithmetic.h"

namespace strop::gpu_source {
namespace {

double magnitude_of(const Interval& bounds) {
  if (!bounds.low || !bounds.high) return std::numeric_limits<double>::infinity();
  return std::max(std::abs(static_cast<double>(*bounds.low)),
                  std::abs(static_cast<double>(*bounds.high)));
}

Type type_to_hold(double magnitude) {
  return magnitude <= INT32_MAX ? Type::int32() : Type::int64();
}

/// The terms of `index` whose coefficients are positive.
Index positive_terms(const Index& index) {
  Index sum;
  for (const auto& [atom, coefficient] : index.terms()) {
    if (coefficient > 0) sum = sum + Index(atom, coefficient);
  }
  return sum;
}

/// A part of an index.
struct Integer {
  Code code;
  Type type;
  double magnitude = 0;  ///< At most.
  bool is_data = false;
};

/// What an operation on the two gives, but for its code.
Integer result_of(const Integer& a, const Integer& b, double magnitude) {
  return {{}, a.type.bits > b.type.bits ? a.type : b.type, magnitude, a.is_data || b.is_data};
}

class IndexPrinter {
 public:
  explicit IndexPrinter(const Scope& scope) : scope_(scope), library_(scope.library) {}

  /// What is added comes before what is subtracted, and the constant last if it need not be first.
  Integer print(const Index& index) const {
    std::vector<Index::Term> terms = index.terms();
    std::ranges::sort(
        terms, {}, [](const Index::Term& term) { return std::pair(-term.coefficient, term.atom); });
    const int64_t last = index.constant();
    const bool constant_leads = terms.empty() || terms.front().coefficient < 0;

    std::optional<Integer> sum;
    if (constant_leads) sum = constant(last);
    for (const auto& [atom, coefficient] : terms) {
      Integer term = print(atom);
      if (std::abs(coefficient) != 1) term = apply(term, Op::Mul, constant(std::abs(coefficient)));
      sum = sum ? apply(*sum, coefficient > 0 ? Op::Add : Op::Sub, term) : term;
    }
    if (constant_leads || last == 0) return *sum;
    return apply(*sum, last > 0 ? Op::Add : Op::Sub, constant(std::abs(last)));
  }

 private:
  Integer print(const Atom& atom) const {
    if (atom.is_variable()) {
      const auto& [name, type, is_data] = scope_.variables.at(atom.var);
      return {{name}, type, magnitude_of(scope_.facts.bounds(atom.var)), is_data};
    }
    const Integer a = print(atom.left());
    const Integer b = print(atom.right());
    if (atom.kind == Atom::Kind::Product) return apply(a, Op::Mul, b);
    if (atom.kind != Atom::Kind::Min && atom.kind != Atom::Kind::Max) return divide(atom, a, b);
    Integer result = result_of(a, b, std::max(a.magnitude, b.magnitude));
    result.code = print_operation(library_, atom.kind == Atom::Kind::Min ? Op::Min : Op::Max,
                                  result.type, {a.code, b.code});
    return result;
  }

  Integer constant(int64_t value) const {
    const double magnitude = magnitude_of({value, value});
    const Type type = type_to_hold(magnitude);
    return {library_.literal(Number::from_raw(type, value)), type, magnitude};
  }

  /// Add, Sub or Mul.
  Integer apply(Integer a, Op op, const Integer& b) const {
    Integer result =
        result_of(a, b, op == Op::Mul ? a.magnitude * b.magnitude : a.magnitude + b.magnitude);
    if (result.type.bits < type_to_hold(result.magnitude).bits) {
      result.type = Type::int64();
      a.code = library_.convert(result.type, a.code);
    }
    const bool may_overflow = result.is_data && !(result.magnitude < 0x1p62);
    result.code = may_overflow ? print_operation(library_, op, result.type, {a.code, b.code})
                               : infix(a.code,
                                       op == Op::Mul   ? "*"
                                       : op == Op::Add ? "+"
                                                       : "-",
                                       b.code);
    return result;
  }

  Integer divide(const Atom& atom, const Integer& a, const Integer& b) const {
    const bool is_quotient = atom.kind == Atom::Kind::Quotient;
    const auto divisor = static_cast<uint64_t>(atom.right().as_constant().value_or(0));
    const double quotient = std::ceil(a.magnitude / std::max(1.0, static_cast<double>(divisor)));
    Integer result = result_of(a, b, is_quotient ? quotient : b.magnitude);
    if (std::has_single_bit(divisor) && result.type == a.type) {
      result.code = is_quotient ? infix(a.code, ">>", {std::to_string(std::countr_zero(divisor))})
                                : infix(a.code, "&", {std::to_string(divisor - 1)});
    } else if (scope_.facts.proves(atom.left()) && scope_.facts.proves(atom.right() - 1)) {
      result.code = infix(a.code, is_quotient ? "/" : "%", b.code);
    } else {
      result.code =
          print_operation(library_, is_quotient ? Op::Div : Op::Mod, result.type, {a.code, b.code});
    }
    return result;
  }

  const Scope& scope_;
  Library& library_;
};

}  // namespace

Code print_index(const Scope& scope, const Index& index) {
  return IndexPrinter(scope).print(index).code;
}

Code print_index(const Scope& scope, const Index& index, Type type) {
  const Integer value = IndexPrinter(scope).print(index);
  return print_cast(scope.library, value.type, type, value.code);
}

Code print_condition(const Scope& scope, const Index& slack) {
  const auto compare = [&](const Index& left, std::string_view symbol, const Index& right) {
    return infix(print_index(scope, left), symbol, print_index(scope, right));
  };
  // Terms that may wrap cannot change sides.
  if (depends_on_data(scope, slack)) return compare(slack, ">=", 0);
  const Index larger = positive_terms(slack);
  const Index smaller = positive_terms(-slack);
  const int64_t constant = slack.constant();
  if (smaller == 0) return compare(larger, ">=", -constant);
  if (constant < 0) return compare(smaller - constant - 1, "<", larger);
  return compare(smaller, "<", larger + constant + 1);
}

Code print_element(const Scope& scope, TensorId buffer, const Index& offset) {
  const std::string& name = scope.buffers.at(buffer);
  if (scope.function.buffer(buffer).memory == Memory::Argument) return {name};
  return {name + "[" + print_index(scope, offset).text + "]"};
}

Type counter_type(const Scope& scope, const Index& begin, const Index& end) {
  const Interval last{0, scope.facts.bounds(end).high};
  return type_to_hold(std::max(magnitude_of(scope.facts.bounds(begin)), magnitude_of(last)));
}

bool depends_on_data(const Scope& scope, const Index& index) {
  return std::ranges::any_of(variables(index),
                             [&](Var var) { return scope.variables.at(var).is_data; });
}

}  // namespace strop::gpu_source
