#include "core/codegen/gpu/expressions.h"

#include <algorithm>
#include <optional>

#include "core/codegen/gpu/arithmetic.h"
#include "core/codegen/gpu/graph.h"
#include "core/codegen/gpu/indices.h"
#include "core/ir/constant.h"
#include "core/support/error.h"

namespace strop::gpu_source {
namespace {

using Id = Graph::Id;

/// In characters. It also keeps the nesting within the 256 brackets that Clang allows.
constexpr size_t kLongestOperand = 80;

/// A value, and the statements that must run first.
struct Printed {
  Lines lines;
  Code code;
};

bool is_literal(const Expr& expr) {
  return expr->op == Op::Constant ||
         (expr->op == Op::Cast && expr->operands[0]->op == Op::Constant);
}

/// Prints a part of an expression whose evaluation is certain: the whole, or an arm of a condition
/// once that is decided.
class Region {
 public:
  Region(const Scope& scope, const Graph& graph, Id root, const Region* outer = nullptr)
      : scope_(scope), library_(scope.library), graph_(graph), root_(root), outer_(outer) {}

  Printed print() && {
    count_uses(root_);
    safe_ = graph_.always_evaluated(root_);
    for (const auto& [id, uses] : uses_) {
      if (known(id) != nullptr || cannot_fail(id)) safe_.insert(id);
      if (uses > 1 && safe_.contains(id) && !is_literal(graph_[id].expr)) name(id, value(id));
    }
    Code code = value(root_);
    return {std::move(lines_), std::move(code)};
  }

 private:
  void count_uses(Id id) {
    if (++uses_[id] > 1 || known(id) != nullptr) return;
    for (const Id operand : graph_[id].operands) count_uses(operand);
  }

  /// Arithmetic never traps.
  bool cannot_fail(Id id) const {
    const auto& [expr, operands] = graph_[id];
    return !is_access(expr) && expr->op != Op::Fault &&
           std::ranges::all_of(operands, [&](Id operand) { return safe_.contains(operand); });
  }

  const Code* known(Id id) const {
    if (const auto found = names_.find(id); found != names_.end()) return &found->second;
    return outer_ != nullptr ? outer_->known(id) : nullptr;
  }

  std::string new_temporary() const { return fmt::format("tmp{}", ++scope_.temporaries); }

  Code name(Id id, const Code& code) {
    if (code.is_word()) return names_[id] = code;
    const std::string temporary = new_temporary();
    lines_.push_back(fmt::format("const {} {} = {};", library_.type(graph_[id].expr->type),
                                 temporary, code.text));
    return names_[id] = {temporary};
  }

  Code operand(Id id) {
    const Code code = value(id);
    return code.text.size() > kLongestOperand ? name(id, code) : code;
  }

  Code value(Id id) {
    if (const Code* code = known(id)) return *code;
    const Graph::Node& node = graph_[id];
    const ExprNode& expr = *node.expr;
    if (is_literal(node.expr)) return library_.literal(*constant_value(node.expr));
    if (is_conditional(expr.op)) return conditional(node);
    switch (expr.op) {
      case Op::IndexValue: return print_index(scope_, expr.indices[0], expr.type);
      case Op::NonNegative: return print_condition(scope_, expr.indices[0]);
      case Op::Load: return loaded(expr, print_element(scope_, expr.tensor, expr.indices[0]));
      case Op::Gather: return gathered(node);
      case Op::Fault: return fault(expr.type);
      default: return computed(node);
    }
  }

  Code computed(const Graph::Node& node) {
    const ExprNode& expr = *node.expr;
    std::vector<Code> operands;
    for (const Id id : node.operands) operands.push_back(operand(id));
    const Type type = expr.operands.at(0)->type;
    if (expr.op == Op::Call) return print_builtin(library_, *expr.builtin, type, operands);
    if (expr.op == Op::Cast || expr.op == Op::Scale) {
      return print_cast(library_, type, expr.type, operands[0], static_cast<int>(expr.integer));
    }
    return print_operation(library_, expr.op, type, operands);
  }

  static Code loaded(const ExprNode& access, const Code& element) {
    return access.type.is_bool() ? infix(element, "!=", {"0"}) : element;
  }

  Code fault(Type type) const {
    const Code zero = invoke(library_.helper("fault"), {{"status"}});
    return type == Type::int32() ? zero : library_.convert(type, zero);
  }

  Code gathered(const Graph::Node& node) {
    const ExprNode& expr = *node.expr;
    const Indirection indirection = indirection_of(expr);
    std::optional<Code> inside;
    std::optional<Code> offset;
    const auto extend = [](std::optional<Code>& chain, std::string_view symbol, const Code& link) {
      chain = chain ? infix(*chain, symbol, link) : link;
    };
    for (size_t i = 0; i < indirection.terms.size(); ++i) {
      const Indirection::Term& term = indirection.terms[i];
      const Code at = name(node.operands[i], value(node.operands[i]));
      extend(inside, "&&", infix(at, ">=", {"0"}));
      extend(inside, "&&", infix(at, "<", print_index(scope_, term.extent)));
      extend(offset, "+", term.stride == 1 ? at : infix(at, "*", print_index(scope_, term.stride)));
    }
    if (indirection.offset != 0) extend(offset, "+", print_index(scope_, indirection.offset));
    const Code element{fmt::format("{}[{}]", scope_.buffers.at(expr.tensor), offset.value().text)};
    return choice(*inside, loaded(expr, element), fault(expr.type));
  }

  Printed arm(Id id) {
    return safe_.contains(id) ? Printed{{}, operand(id)} : Region(scope_, graph_, id, this).print();
  }

  Code conditional(const Graph::Node& node) {
    const Op op = node.expr->op;
    const Code condition = operand(node.operands.front());
    Printed then = op == Op::Or ? Printed{{}, {"true"}} : arm(node.operands[1]);
    Printed otherwise = op == Op::And ? Printed{{}, {"false"}} : arm(node.operands.back());
    if (then.lines.empty() && otherwise.lines.empty()) {
      if (op == Op::Select) return choice(condition, then.code, otherwise.code);
      return op == Op::And ? infix(condition, "&&", then.code)
                           : infix(condition, "||", otherwise.code);
    }
    const std::string result = new_temporary();
    for (Printed* each : {&then, &otherwise}) {
      each->lines.push_back(fmt::format("{} = {};", result, each->code.text));
    }
    lines_.push_back(fmt::format("{} {};", library_.type(node.expr->type), result));
    append(lines_, branch(condition, then.lines, otherwise.lines));
    return {result};
  }

  const Scope& scope_;
  Library& library_;
  const Graph& graph_;
  Id root_;
  const Region* outer_;

  std::map<Id, int> uses_;
  std::set<Id> safe_;  ///< What may be evaluated at the start.
  std::map<Id, Code> names_;
  Lines lines_;
};

}  // namespace

Code print_expression(const Scope& scope, const Expr& expr, Lines& lines) {
  const Graph graph(expr);
  const Printed printed = Region(scope, graph, graph.root()).print();
  append(lines, printed.lines);
  return printed.code;
}

}  // namespace strop::gpu_source
