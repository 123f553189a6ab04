#include "core/frontend/resolve.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "core/frontend/limits.h"
#include "core/frontend/operators.h"
#include "core/frontend/vocabulary.h"
#include "core/support/overloaded.h"

namespace strop::notation {
namespace {

using typing::Value;

constexpr std::string_view kSplitHint = "split it over several statements";
constexpr std::string_view kRenameHint = "give one of them another name";

template <typename Number>
Number parse_number(const Node& node, const Scope& scope, std::string_view hint) {
  Number number = 0;
  const char* const digits = node.text.data();
  if (std::from_chars(digits, digits + node.text.size(), number).ec != std::errc{}) {
    scope.fail(node.span, "this number is out of range", hint);
  }
  return number;
}

/// `1.0 / 0` is how infinity is written. Left as a division, it would have no error bound, and the
/// checker would accept any value that depends on it.
Value fold_infinity(const Value& quotient) {
  const auto is_constant = [](const Expr& operand) { return operand->op == Op::Constant; };
  if (!quotient.type().is_float() || !std::ranges::all_of(quotient.expr->operands, is_constant)) {
    return quotient;
  }
  const std::optional<Number> number = typing::constant_value(quotient);
  return number && std::isinf(number->real()) ? typing::typed_literal(*number) : quotient;
}

/// A name that a `where` clause gave to a subexpression.
struct Let {
  const Node* syntax = nullptr;
  Value value;
  int depth = 0;
  std::optional<Value> in_subscript;  ///< Its value with wide integers, once one needs it.
};

class Resolver {
 public:
  Resolver(const Statement& statement, Scope& scope) : scope_(scope), result_{statement} {}

  ResolvedStatement run() && {
    const Statement& statement = result_.syntax;
    resolve_left_side(statement);
    for (const Clause& clause : statement.clauses) {
      std::visit(Overloaded{[&](const RangeClause& range) { add_range(range); },
                            [&](const LetClause& let) { add_let(let); },
                            [&](const ExistsClause& exists) { evaluate(exists.value); }},
                 clause);
    }
    result_.value = evaluate(statement.value);

    // Clauses are resolved first, but loops should nest in the order of the text.
    std::ranges::sort(
        result_.indices.begin() + std::ssize(statement.indices), result_.indices.end(), {},
        [](const IndexVariable& index) { return std::pair(index.name.span.begin, index.var); });
    check_self_reads();
    check_reduction_is_asked_for();
    return std::move(result_);
  }

 private:
  IndexVariable* find_index(const std::string& name) {
    const auto found = std::ranges::find_if(
        result_.indices, [&](const IndexVariable& index) { return index.name.text == name; });
    return found == result_.indices.end() ? nullptr : &*found;
  }

  void check_unused(const Name& name) {
    const std::string& text = name.text;
    const std::string_view meaning = find_index(text) != nullptr   ? "an index of this statement"
                                     : lets_.contains(text)        ? "the name of a subexpression"
                                     : scope_.sizes.contains(text) ? "a size"
                                     : scope_.names_value(text)    ? "a scalar"
                                                                   : "";
    if (meaning.empty()) return;
    scope_.fail(name.span, fmt::format("`{}` is already {}", text, meaning), kRenameHint);
  }

  IndexVariable& add_index(const Name& name) {
    check_unused(name);
    if (result_.indices.size() == kMaxIndices) {
      scope_.fail(name.span, fmt::format("the limit is {} indices in a statement", kMaxIndices),
                  kSplitHint);
    }
    result_.indices.push_back({name, scope_.program.add_var(name.text)});
    return result_.indices.back();
  }

  void resolve_left_side(const Statement& statement) {
    const Name& target = statement.target;
    const TensorBinding* existing = scope_.find_tensor(target.text);
    if (existing != nullptr && existing->is_input) {
      scope_.fail(target.span,
                  fmt::format("`{}` is an input, and inputs are read-only", target.text),
                  "write to an output or a temporary");
    }
    if (statement.indices.empty() && scope_.sizes.contains(target.text)) check_unused(target);

    std::vector<Operand> subscripts;
    for (const Name& index : statement.indices) {
      subscripts.push_back({typing::variable(add_index(index).var), index.span});
    }
    if (existing != nullptr) {
      result_.target = make_access(target, subscripts, statement.left_span, scope_);
    }
  }

  Index bound(const Node& node) {
    const Value value = evaluate(node);
    if (!value.index || !scope_.in_sizes_alone(*value.index)) {
      scope_.fail(node.span, "a range's bounds must be made of whole numbers and sizes",
                  "to skip some values, guard the right side, as in `k <= i ? X(k) : 0`");
    }
    return scope_.facts.simplify(*value.index);
  }

  void add_range(const RangeClause& clause) {
    IndexRange range{bound(clause.low), bound(clause.high)};
    IndexVariable* index = find_index(clause.index.text);
    if (index == nullptr) index = &add_index(clause.index);
    if (index->range) {
      scope_.fail(clause.index.span, fmt::format("`{}` already has a range", clause.index.text),
                  "remove one of the two");
    }
    index->range = std::move(range);
  }

  void add_let(const LetClause& clause) {
    deepest_ = 0;
    Value value = evaluate(clause.value);
    check_unused(clause.name);
    lets_.emplace(clause.name.text, Let{&clause.value, std::move(value), deepest_});
  }

  void reach_depth(int depth, Span span) {
    deepest_ = std::max(deepest_, depth);
    if (depth <= kMaxDepth) return;
    scope_.fail(span, fmt::format("this is deeper than the limit of {} operations", kMaxDepth),
                kSplitHint);
  }

  Value evaluate(const Node& node) {
    reach_depth(++depth_, node.span);
    Value value = typed(node.span, [&] { return evaluate_by_kind(node); });
    --depth_;
    if (value.expr->weight > kMaxWeight) {
      scope_.fail(node.span,
                  fmt::format("written out, this is past the limit of {} operations", kMaxWeight),
                  kSplitHint);
    }
    // Signs of sizes are known here alone, and they settle which way a division goes.
    if (value.index) value.index = scope_.facts.simplify(*value.index);
    return open_subscripts_ > 0 ? widened(value) : value;
  }

  Value evaluate_by_kind(const Node& node) {
    switch (node.kind) {
      case Node::Kind::Integer: return typing::integer_literal(parse_integer(node, scope_));
      case Node::Kind::Real:
        return typing::real_literal(
            parse_number<double>(node, scope_, "a double runs from about 1e-308 to 1e308"));
      case Node::Kind::Name: return bare_name({node.text, node.span});
      case Node::Kind::Apply: return apply(node);
      case Node::Kind::Extent: return extent(node);
      case Node::Kind::Prefix:
        if (node.text == "-") return typing::negate(evaluate(node.operands[0]));
        return {unary(Op::Not, condition(node.operands[0]))};
      case Node::Kind::Infix: return infix(node);
      case Node::Kind::Conditional: break;
    }
    const Expr test = condition(node.operands[0]);
    const Value if_true = evaluate(node.operands[1]);
    return typing::choose(test, if_true, evaluate(node.operands[2]));
  }

  /// Runs a typing rule, and blames `span` if it refuses.
  template <typename Rule>
  std::invoke_result_t<Rule> typed(Span span, Rule rule) const {
    try {
      return rule();
    } catch (const typing::TypeError& error) {
      scope_.fail(span, error.what(), error.hint);
    }
  }

  Expr condition(const Node& node) {
    const Value value = evaluate(node);
    return typed(node.span, [&] { return typing::condition(value); });
  }

  Value infix(const Node& node) {
    const auto [symbol, op, swapped] =
        *std::ranges::find(kInfixOperators, node.text, &InfixOperator::symbol);
    if (op == Op::And || op == Op::Or) {
      const Expr left = condition(node.operands[0]);
      return {binary(op, left, condition(node.operands[1]))};
    }
    Value left = evaluate(node.operands[0]);
    Value right = evaluate(node.operands[1]);
    if (swapped) std::swap(left, right);
    const bool compares =
        op == Op::Equal || op == Op::NotEqual || op == Op::Less || op == Op::LessEqual;
    if (compares) return typing::compare(op, left, right);
    Value result = typing::arithmetic(op, left, right);
    if (open_subscripts_ > 0 && left.index && right.index && !result.index) {
      scope_.fail(node.span, "this subscript is too complex to analyse",
                  fmt::format("keep it to {} terms that fit in 64 bits", kMaxIndexAtoms));
    }
    return op == Op::Div ? fold_infinity(result) : result;
  }

  Value bare_name(const Name& name) {
    if (IndexVariable* index = find_index(name.text)) {
      if (name.span.begin < index->name.span.begin) index->name = name;
      return typing::variable(index->var);
    }
    if (const auto let = lets_.find(name.text); let != lets_.end()) {
      return recall(let->second, name.span);
    }
    if (const auto size = scope_.sizes.find(name.text); size != scope_.sizes.end()) {
      return typing::size(size->second);
    }
    // In a subscript, an index may share its name with a tensor that has dimensions.
    const TensorBinding* tensor = scope_.find_tensor(name.text);
    if (tensor != nullptr && (tensor->origin.empty() || open_subscripts_ == 0)) {
      return read(name, {}, name.span);
    }
    if (open_subscripts_ == 0) check_not_unwritten(name);
    return typing::variable(add_index(name).var);
  }

  Value recall(Let& let, Span span) {
    reach_depth(depth_ + let.depth, span);
    if (open_subscripts_ == 0 || let.value.index) return let.value;
    if (!let.in_subscript) let.in_subscript = evaluate(*let.syntax);
    return *let.in_subscript;
  }

  void check_not_unwritten(const Name& name) const {
    if (scope_.find_output(name.text) == nullptr && name.text != result_.syntax.target.text) return;
    scope_.fail(name.span, fmt::format("`{}` is read before it is written", name.text),
                "to add to what the caller's buffer holds, fold into an output with `+=`");
  }

  Value extent(const Node& node) const {
    const TensorBinding* tensor = scope_.find_tensor(node.text);
    const auto dimension = static_cast<size_t>(parse_integer(node.operands[0], scope_));
    if (tensor == nullptr || dimension >= tensor->origin.size()) {
      scope_.fail(node.span,
                  fmt::format("there is no tensor `{}` with a dimension {}", node.text, dimension),
                  "`X.0` is the first extent of an input, or of a tensor that is already written");
    }
    return typing::size(scope_.program.tensor(tensor->latest).shape[dimension]);
  }

  Value apply(const Node& node) {
    const Name name{node.text, node.span};
    if (scope_.find_tensor(name.text) != nullptr) return read(name, node.operands, node.span);
    if (const std::optional<Type> type = type_named(name.text)) return conversion(node, *type);
    if (!typing::is_function(name.text)) refuse_function(name);
    if ((name.text == "min" || name.text == "max") && node.operands.size() == 1) {
      scope_.fail(node.span, fmt::format("`{}` takes 2 arguments, not 1", name.text),
                  fmt::format("to fold over an index, write `Y(i) {}=! X(i,k)`", name.text));
    }
    std::vector<Value> arguments;
    for (const Node& operand : node.operands) arguments.push_back(evaluate(operand));
    return typing::apply_function(name.text, arguments);
  }

  Value conversion(const Node& node, Type type) {
    if (node.operands.size() != 1) {
      scope_.fail(node.span, fmt::format("a cast takes 1 argument, not {}", node.operands.size()),
                  fmt::format("write it as `{}(x)`", node.text));
    }
    const Value value = evaluate(node.operands[0]);
    return open_subscripts_ > 0 ? typing::convert(value, type) : typing::explicit_cast(value, type);
  }

  [[noreturn]] void refuse_function(const Name& name) const {
    check_not_unwritten(name);
    if (const auto advice = advice_for_cuda_function(name.text)) {
      scope_.fail(name.span, fmt::format("Strop does not have CUDA's `{}`", name.text), *advice);
    }
    const std::string cause = fmt::format("`{}` is neither a tensor nor a built-in", name.text);
    if (const std::string stem = name.text.substr(0, name.text.size() - 1);
        name.text.ends_with('f') && typing::is_function(stem)) {
      scope_.fail(name.span, cause, fmt::format("write `{}`, which takes any float", stem));
    }
    scope_.fail(name.span, cause,
                advice_for_function(name.text).value_or(
                    "declare it as an input or write it first; one `def` cannot call another"));
  }

  Value read(const Name& tensor, const std::vector<Node>& operands, Span span) {
    std::vector<Operand> subscripts;
    for (const Node& operand : operands) subscripts.push_back({subscript(operand), operand.span});
    result_.reads.push_back(make_access(tensor, subscripts, span, scope_));
    return {result_.reads.back().element};
  }

  Value subscript(const Node& node) {
    ++open_subscripts_;
    Value value = evaluate(node);
    --open_subscripts_;
    const Type type = value.type();
    if (type.is_bool() || (type.is_integer() && type.bits <= 64)) return value;
    scope_.fail(node.span,
                fmt::format("a subscript must be an integer of at most 64 bits, and this is {}",
                            to_string(type)),
                "cast it with `int64(...)`");
  }

  void check_self_reads() const {
    if (!result_.target) return;
    const Expr& written = result_.target->element;
    std::set<Expr> elsewhere;
    visit(result_.value.expr, [&](const Expr& node) {
      if (is_access(node) && node->tensor == written->tensor && !same_element(node, written)) {
        elsewhere.insert(node);
      }
    });
    for (const Access& read : result_.reads) {
      if (!elsewhere.contains(read.element)) continue;
      scope_.fail(
          read.span,
          fmt::format("`{}` may read itself only at the element being written", read.tensor.text),
          "write the result to a tensor of another name");
    }
  }

  void check_reduction_is_asked_for() const {
    if (!result_.reduces() || result_.syntax.assign.fold) return;
    const Name& index = result_.indices[result_.rank()].name;
    scope_.fail(
        index.span,
        fmt::format("`{}` is not on the left, so it is reduced, which `=` cannot do", index.text),
        advice_for_constant(index.text)
            .value_or("check its spelling, declare it as a scalar, or fold with `+=!`, `*=!`, "
                      "`min=!` or `max=!`"));
  }

  Scope& scope_;
  ResolvedStatement result_;
  std::map<std::string, Let> lets_;
  int depth_ = 0;
  int deepest_ = 0;
  int open_subscripts_ = 0;
};

}  // namespace

ResolvedStatement resolve(const Statement& statement, Scope& scope) {
  return Resolver(statement, scope).run();
}

int64_t parse_integer(const Node& node, const Scope& scope) {
  return parse_number<int64_t>(node, scope, "an integer must fit in an int64");
}

}  // namespace strop::notation
