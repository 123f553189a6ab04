#include "core/ir/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "core/support/overloaded.h"
#include "core/support/text.h"

namespace strop {
namespace {

using Names = std::vector<std::string>;

std::string operand_text(const Index& index, const Names& names) {
  const std::string text = to_string(index, names);
  return index.as_var() || index.as_constant() ? text : "(" + text + ")";
}

std::string atom_text(const Atom& atom, const Names& names, bool scaled) {
  if (atom.is_variable()) return names.at(static_cast<size_t>(atom.var));
  if (atom.kind == Atom::Kind::Min || atom.kind == Atom::Kind::Max) {
    return fmt::format("{}({}, {})", atom.kind == Atom::Kind::Min ? "min" : "max",
                       to_string(atom.left(), names), to_string(atom.right(), names));
  }
  const std::string left = operand_text(atom.left(), names);
  const std::string right = operand_text(atom.right(), names);
  if (atom.kind == Atom::Kind::Product) return left + "*" + right;
  const std::string text = left + (atom.kind == Atom::Kind::Quotient ? "/" : "%") + right;
  return scaled ? "(" + text + ")" : text;
}

std::string list_text(const std::vector<Index>& indices, const Names& names) {
  Names items;
  for (const Index& index : indices) items.push_back(to_string(index, names));
  return join(items);
}

/// `slack >= 0` with the negative terms moved to the other side.
std::string condition_text(const Index& slack, const Names& names) {
  Index negative = std::max<int64_t>(-slack.constant(), 0);
  for (const auto& [atom, coefficient] : slack.terms()) {
    if (coefficient < 0) negative = negative - Index(atom, coefficient);
  }
  return fmt::format("{} <= {}", to_string(negative, names), to_string(slack + negative, names));
}

struct Spelling {
  std::string_view text;
  int precedence = 0;
};

constexpr int kPrefix = 7;
constexpr int kPrimary = 8;

Spelling spelling(Op op) {
  switch (op) {
    case Op::Select: return {"?", 1};
    case Op::Or: return {"||", 2};
    case Op::And: return {"&&", 3};
    case Op::NonNegative:
    case Op::LessEqual: return {"<=", 4};
    case Op::Less: return {"<", 4};
    case Op::Equal: return {"==", 4};
    case Op::NotEqual: return {"!=", 4};
    case Op::Add: return {"+", 5};
    case Op::Sub: return {"-", 5};
    case Op::Mul: return {"*", 6};
    case Op::Div: return {"/", 6};
    case Op::Mod: return {"%", 6};
    case Op::Neg: return {"-", kPrefix};
    case Op::Not: return {"!", kPrefix};
    case Op::Min: return {"min", kPrimary};
    case Op::Max: return {"max", kPrimary};
    default: return {"", kPrimary};
  }
}

std::string constant_text(const ExprNode& node) {
  if (node.type.is_bool()) return node.integer != 0 ? "true" : "false";
  if (node.type == Type::int32()) return std::to_string(node.integer);
  if (node.type == Type::float32()) {
    const std::string text = fmt::format("{}", static_cast<float>(node.real));
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
  }
  const std::string type = to_string(node.type);
  if (node.type.is_float()) return fmt::format("{}({})", type, node.real);
  if (node.type.is_signed()) return fmt::format("{}({})", type, node.integer);
  return fmt::format("{}({})", type, static_cast<uint64_t>(node.integer));
}

struct ExprPrinter {
  const Names& names;
  std::function<std::string(TensorId, const std::vector<Index>&)> element;

  /// In parentheses if it binds less tightly than `context`.
  std::string operator()(const Expr& expr, int context = 0) const {
    const std::string text = bare(*expr);
    return spelling(expr->op).precedence < context ? "(" + text + ")" : text;
  }

  std::string bare(const ExprNode& node) const {
    const auto [symbol, precedence] = spelling(node.op);
    const auto operand = [&](size_t i, int context) { return (*this)(node.operands[i], context); };
    const auto applied = [&](std::string_view function) {
      Names arguments;
      for (const Expr& argument : node.operands) arguments.push_back((*this)(argument));
      return fmt::format("{}({})", function, join(arguments));
    };
    switch (node.op) {
      case Op::Constant: return constant_text(node);
      case Op::IndexValue:
        return fmt::format("{}({})", to_string(node.type), to_string(node.indices[0], names));
      case Op::NonNegative: return condition_text(node.indices[0], names);
      case Op::Load: return element(node.tensor, node.indices);
      case Op::Cast: return applied(to_string(node.type));
      case Op::Call: return applied(node.builtin->name);
      case Op::Min:
      case Op::Max: return applied(symbol);
      case Op::Neg:
      case Op::Not: return fmt::format("{}{}", symbol, operand(0, kPrimary));
      case Op::Select:
        return fmt::format("{} ? {} : {}", operand(0, 2), operand(1, 2), operand(2, 1));
      default:
        return fmt::format("{} {} {}", operand(0, precedence), symbol, operand(1, precedence + 1));
    }
  }
};

class FunctionPrinter {
 public:
  explicit FunctionPrinter(const Function& function) : function_(function) {}

  std::string print() {
    Names parameters;
    for (const TensorId id : function_.parameters) parameters.push_back(declaration(id));
    line(0, fmt::format("{}({}):", function_.name, join(parameters)));
    for (const Index& slack : function_.requirements) {
      line(1, "require " + condition_text(slack, function_.var_names));
    }
    print(function_.body, 1);
    return text_;
  }

 private:
  std::string index(const Index& value) const { return to_string(value, function_.var_names); }

  std::string element(TensorId buffer, const Index& offset) const {
    return fmt::format("{}[{}]", function_.buffer(buffer).name, index(offset));
  }

  std::string declaration(TensorId id) const {
    const Buffer& buffer = function_.buffer(id);
    return fmt::format("{} {}", to_string(buffer.type), element(id, buffer.size));
  }

  std::string header(const For& loop) const {
    const std::string range =
        fmt::format("{} in {}:{}", index(loop.var), index(loop.begin), index(loop.end));
    switch (loop.kind) {
      case LoopKind::Parallel: return "parallel " + range;
      case LoopKind::Unrolled: return fmt::format("unrolled<{}> {}", loop.capacity, range);
      case LoopKind::Vector: return fmt::format("vector<{}> {}", loop.width, range);
      default: return (loop.width > 1 ? fmt::format("for<{}> ", loop.width) : "for ") + range;
    }
  }

  void line(size_t depth, const std::string& content) {
    text_ += std::string(2 * depth, ' ') + content + '\n';
  }

  void print(const Stmt& stmt, size_t depth) {
    const ExprPrinter expression{
        function_.var_names,
        [&](TensorId buffer, const std::vector<Index>& at) { return element(buffer, at[0]); }};
    std::visit(
        Overloaded{
            [&](const Block& list) {
              for (const Stmt& inner : list.statements) print(inner, depth);
            },
            [&](const For& loop) {
              line(depth, header(loop));
              print(loop.body, depth + 1);
            },
            [&](const If& branch) {
              line(depth, "if " + condition_text(branch.slack, function_.var_names));
              print(branch.then, depth + 1);
              if (!is_empty(branch.otherwise)) line(depth, "else");
              print(branch.otherwise, depth + 1);
            },
            [&](const Store& store) {
              line(depth, element(store.buffer, store.offset) + " = " + expression(store.value));
            },
            [&](const Allocate& allocate) {
              line(depth, "local " + declaration(allocate.buffer));
              print(allocate.body, depth);
            },
            [&](const Prefetch& hint) {
              line(depth, fmt::format("prefetch {}{}", element(hint.buffer, hint.offset),
                                      hint.distant ? " distant" : ""));
            },
            [&](const Transpose& copy) {
              line(depth,
                   fmt::format("transpose<{}> {} by {} = {} by {}", copy.size,
                               element(copy.to.buffer, copy.to.offset), index(copy.to.stride),
                               element(copy.from.buffer, copy.from.offset),
                               index(copy.from.stride)));
            },
        },
        stmt->node);
  }

  const Function& function_;
  std::string text_;
};

std::string stage_text(const Program& program, const Stage& stage) {
  const Names& names = program.var_names;
  const auto element = [&](TensorId tensor, const std::vector<Index>& subscripts) {
    return fmt::format("{}({})", program.tensor(tensor).name, list_text(subscripts, names));
  };
  const ExprPrinter expression{names, element};

  const std::vector<Index> subscripts = own_subscripts(stage);
  std::string text =
      fmt::format("  {} {} ", to_string(stage.value->type), element(stage.tensor, subscripts));
  if (stage.reduction) text += spelling(stage.reduction->combine).text;
  text += (stage.reduction && !stage.reduction->start ? "=! " : "= ") + expression(stage.value);
  if (stage.reduction && stage.reduction->start) {
    text += " from " + expression(stage.reduction->start);
  }

  Names ranges;
  for (const Axis& axis : all_axes(stage)) {
    ranges.push_back(
        fmt::format("{} in 0:{}", program.name_of(axis.var), to_string(axis.extent, names)));
  }
  return text + (ranges.empty() ? "" : " where " + join(ranges)) + '\n';
}

}  // namespace

std::string to_string(const Index& index, const std::vector<std::string>& var_names) {
  std::string text;
  const auto append = [&](int64_t sign, const std::string& magnitude) {
    if (sign < 0) {
      text += text.empty() ? "-" : " - ";
    } else if (!text.empty()) {
      text += " + ";
    }
    text += magnitude;
  };
  // Positive parts first, so that differences read as people write them.
  for (const int64_t sign : {1, -1}) {
    for (const auto& [atom, coefficient] : index.terms()) {
      if ((coefficient < 0) != (sign < 0)) continue;
      const std::string scale = coefficient == sign ? "" : fmt::format("{}*", coefficient * sign);
      append(sign, scale + atom_text(atom, var_names, coefficient != 1));
    }
    if (index.constant() * sign > 0) append(sign, std::to_string(index.constant() * sign));
  }
  return text.empty() ? "0" : text;
}

std::string to_string(const Program& program) {
  Names inputs;
  Names outputs;
  for (const Parameter& parameter : program.parameters) {
    const Tensor& tensor = program.tensor(parameter.tensor());
    const std::string shape =
        parameter.scalar ? "" : "(" + list_text(tensor.shape, program.var_names) + ")";
    (parameter.written ? outputs : inputs)
        .push_back(fmt::format("{}{} {}", to_string(tensor.type), shape, parameter.name));
  }
  std::string text =
      fmt::format("def {}({}) -> ({}) {{\n", program.name, join(inputs), join(outputs));
  for (const Requirement& requirement : program.requirements) {
    text += fmt::format("  require {}\n", condition_text(requirement.slack, program.var_names));
  }
  for (const Stage& stage : program.stages) text += stage_text(program, stage);
  return text + "}\n";
}

std::string to_string(const Function& function) { return FunctionPrinter(function).print(); }

}  // namespace strop
