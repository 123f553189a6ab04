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
  if (node.type.fraction != 0) {
    return fmt::format("{}({} / 2^{})", type, node.integer, node.type.fraction);
  }
  if (node.type.is_signed()) return fmt::format("{}({})", type, node.integer);
  return fmt::format("{}({})", type, static_cast<uint64_t>(node.integer));
}

struct ExprPrinter {
  const Names& names;
  std::function<std::string(TensorId)> tensor_name;
  bool flat = false;  ///< Whether subscripts are offsets.

  std::string element(TensorId tensor, const std::vector<Index>& subscripts) const {
    const std::string inside = list_text(subscripts, names);
    return tensor_name(tensor) + (flat ? "[" + inside + "]" : "(" + inside + ")");
  }

  std::string list(const std::vector<Expr>& exprs) const {
    Names items;
    for (const Expr& expr : exprs) items.push_back((*this)(expr));
    return join(items);
  }

  /// In parentheses if it binds less tightly than `context`.
  std::string operator()(const Expr& expr, int context = 0) const {
    const std::string text = bare(*expr);
    return spelling(expr->op).precedence < context ? "(" + text + ")" : text;
  }

  std::string bare(const ExprNode& node) const {
    const auto [symbol, precedence] = spelling(node.op);
    const auto operand = [&](size_t i, int context) { return (*this)(node.operands[i], context); };
    const auto applied = [&](std::string_view function) {
      return fmt::format("{}({})", function, list(node.operands));
    };
    switch (node.op) {
      case Op::Constant: return constant_text(node);
      case Op::IndexValue:
        return fmt::format("{}({})", to_string(node.type), to_string(node.indices[0], names));
      case Op::NonNegative: return condition_text(node.indices[0], names);
      case Op::Load: return element(node.tensor, node.indices);
      case Op::Gather: return applied(tensor_name(node.tensor));
      case Op::Fault: return "fault";
      case Op::Argument: return fmt::format("${}", node.integer);
      case Op::Cast: return applied(to_string(node.type));
      case Op::Scale:
        return fmt::format("{}({} * 2^{})", to_string(node.type), operand(0, kPrefix),
                           node.integer);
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

class StmtPrinter {
 public:
  StmtPrinter(ExprPrinter expression, std::function<std::string(TensorId)> declaration)
      : expression_(std::move(expression)), declaration_(std::move(declaration)) {}

  std::string operator()(const Stmt& stmt, size_t depth) const {
    const auto line = [&](const std::string& text) {
      return std::string(2 * depth, ' ') + text + '\n';
    };
    const auto scope = [&](const std::string& head, const Stmt& body) {
      return line(head) + (*this)(body, depth + 1);
    };
    const auto branch = [&](const std::string& condition, const auto& arms) {
      return scope("if " + condition, arms.then) +
             (is_empty(arms.otherwise) ? "" : scope("else", arms.otherwise));
    };
    return std::visit(
        Overloaded{
            [&](const Block& list) {
              std::string text;
              for (const Stmt& inner : list.statements) text += (*this)(inner, depth);
              return text;
            },
            [&](const For& loop) { return scope(header(loop), loop.body); },
            [&](const If& arms) {
              return branch(condition_text(arms.slack, expression_.names), arms);
            },
            [&](const When& arms) { return branch(expression_(arms.condition), arms); },
            [&](const While& loop) {
              return scope("while " + expression_(loop.condition), loop.body);
            },
            [&](const Bind& bind) {
              return line(fmt::format("let {} = {}", index(bind.var), expression_(bind.value))) +
                     (*this)(bind.body, depth);
            },
            [&](const Allocate& allocate) {
              return line("local " + declaration_(allocate.buffer)) + (*this)(allocate.body, depth);
            },
            [&](const Launch& launch) { return scope(header(launch), launch.body); },
            [&](const auto& leaf) { return line(text(leaf)); },
        },
        stmt->node);
  }

 private:
  std::string index(const Index& value) const { return to_string(value, expression_.names); }

  std::string element(TensorId buffer, const Index& offset) const {
    return expression_.element(buffer, {offset});
  }

  std::string header(const For& loop) const {
    const std::string range =
        fmt::format("{} in {}:{}", index(loop.var), index(loop.begin), index(loop.end));
    switch (loop.kind) {
      case LoopKind::Block: return fmt::format("blockIdx.{} {}", "xyz"[loop.dimension], range);
      case LoopKind::Thread: return fmt::format("threadIdx.{} {}", "xyz"[loop.dimension], range);
      case LoopKind::Parallel: return "parallel " + range;
      case LoopKind::Unrolled: return fmt::format("unrolled<{}> {}", loop.capacity, range);
      case LoopKind::Vector: return fmt::format("vector<{}> {}", loop.width, range);
      default: return (loop.width > 1 ? fmt::format("for<{}> ", loop.width) : "for ") + range;
    }
  }

  std::string header(const Launch& launch) const {
    const Names& names = expression_.names;
    return fmt::format("launch {}: ({}) blocks of ({}) threads, {} shared bytes", launch.name,
                       list_text({launch.grid.begin(), launch.grid.end()}, names),
                       list_text({launch.block.begin(), launch.block.end()}, names),
                       launch.shared_bytes);
  }

  std::string text(const Intrinsic& intrinsic) const {
    constexpr std::array kNames{"barrier",      "copy",    "async_copy",    "commit_copies",
                                "await_copies", "shuffle", "load_matrices", "multiply_matrices"};
    Names parts;
    for (const auto& [buffer, offset] : intrinsic.addresses)
      parts.push_back(element(buffer, offset));
    if (intrinsic.number != 0) parts.push_back(std::to_string(intrinsic.number));
    return fmt::format("{}({})", kNames.at(static_cast<size_t>(intrinsic.kind)), join(parts));
  }

  std::string text(const Assign& assign) const {
    return expression_(assign.place) + " = " + expression_(assign.value);
  }

  std::string text(const Store& store) const {
    return element(store.buffer, store.offset) + " = " + expression_(store.value);
  }

  std::string text(const Prefetch& hint) const {
    return "prefetch " + element(hint.buffer, hint.offset) + (hint.distant ? " distant" : "");
  }

  std::string text(const Transpose& copy) const {
    return fmt::format("transpose<{}> {} by {} = {} by {}", copy.size,
                       element(copy.to.buffer, copy.to.offset), index(copy.to.stride),
                       element(copy.from.buffer, copy.from.offset), index(copy.from.stride));
  }

  ExprPrinter expression_;
  std::function<std::string(TensorId)> declaration_;
};

ExprPrinter printer_for(const Program& program) {
  return {program.var_names, [&](TensorId tensor) { return program.tensor(tensor).name; }};
}

std::string declaration_text(const Program& program, TensorId id) {
  const Tensor& tensor = program.tensor(id);
  return fmt::format("{}({}) {}", to_string(tensor.type),
                     list_text(tensor.shape, program.var_names), tensor.name);
}

std::string ranges_text(const Program& program, const Stage& stage) {
  Names ranges;
  for (const Axis& axis : all_axes(stage)) {
    ranges.push_back(fmt::format("{} in 0:{}", program.name_of(axis.var),
                                 to_string(axis.extent, program.var_names)));
  }
  return ranges.empty() ? "" : " where " + join(ranges);
}

std::string effect_text(const Program& program, const Stage& stage) {
  const auto declaration = [&](TensorId id) { return declaration_text(program, id); };
  Names results;
  for (const std::optional<TensorId>& earlier : stage.effect->earlier) {
    results.push_back(declaration(stage.results[results.size()]) +
                      (earlier ? " from " + program.tensor(*earlier).name : ""));
  }
  return fmt::format("  {}{}:\n{}", join(results), ranges_text(program, stage),
                     StmtPrinter(printer_for(program), declaration)(stage.effect->body, 2));
}

/// What follows the results of a map or a reduction.
std::string definition_text(const Stage& stage, const ExprPrinter& expression) {
  const std::string values = expression.list(stage.values);
  if (!stage.reduction) return "= " + values;
  const auto& [axes, reducer, start] = *stage.reduction;
  if (const std::optional<Op> combine = plain_operation(reducer)) {
    return std::string(spelling(*combine).text) +
           (start ? "= " + values + " from " + expression(start) : "=! " + values);
  }
  return fmt::format("= reduce({}) from ({}) step ({}){}", values,
                     expression.list(reducer.identities), expression.list(reducer.step),
                     reducer.is_ordered() ? "" : " merge (" + expression.list(reducer.merge) + ")");
}

std::string stage_text(const Program& program, const Stage& stage) {
  if (stage.effect) return effect_text(program, stage);
  const ExprPrinter expression = printer_for(program);
  Names results;
  for (const TensorId result : stage.results) {
    results.push_back(to_string(program.tensor(result).type) + " " +
                      expression.element(result, own_subscripts(stage)));
  }
  return fmt::format("  {} {}{}\n", join(results), definition_text(stage, expression),
                     ranges_text(program, stage));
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

std::string to_string(const Expr& expr, const Program& program) {
  return printer_for(program)(expr);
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
  for (size_t i = 0; i < program.tensors.size(); ++i) {
    if (!program.tensors[i].constant) continue;
    text += fmt::format("  constant {}\n", declaration_text(program, static_cast<TensorId>(i)));
  }
  for (const Stage& stage : program.stages) text += stage_text(program, stage);
  return text + "}\n";
}

std::string to_string(const Function& function) {
  const ExprPrinter expression{function.var_names,
                               [&](TensorId id) { return function.buffer(id).name; }, true};
  const auto declaration = [&](TensorId id) {
    const Buffer& buffer = function.buffer(id);
    return (buffer.memory == Memory::Shared ? "shared " : "") + to_string(buffer.type) + " " +
           expression.element(id, {buffer.size});
  };
  Names parameters;
  for (const TensorId id : function.parameters) parameters.push_back(declaration(id));
  std::string text = fmt::format("{}({}):\n", function.name, join(parameters));
  for (const Index& slack : function.requirements) {
    text += fmt::format("  require {}\n", condition_text(slack, function.var_names));
  }
  const StmtPrinter printer(expression, declaration);
  if (function.packing) {
    text += "  once\n";
    for (const TensorId id : function.packed) text += "    keep " + declaration(id) + '\n';
    text += printer(function.packing, 2);
  }
  return text + printer(function.body, 1);
}

}  // namespace strop
