#include "core/frontend/ops.h"

#include <fmt/args.h>

#include <algorithm>
#include <utility>

#include "core/frontend/op_templates.h"
#include "core/frontend/op_values.h"
#include "core/support/text.h"

namespace strop {
namespace {

using notation::Hole;
using notation::OpTemplate;

/// A template's syntax is that of a format string. Unlike the lexer, this keeps the comments.
std::string fill(const std::string& text, const Defines& values) {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const auto& [name, value] : values) arguments.push_back(fmt::arg(name.c_str(), value));
  return fmt::vformat(text, arguments);
}

void require_known_parameters(const OpTemplate& op, const Defines& given) {
  std::vector<std::string> names;
  for (const Hole& hole : op.holes) names.push_back(hole.name);
  for (const auto& [name, value] : given) {
    if (std::ranges::count(names, name) > 0) continue;
    throw InputError("the op `{}` has no parameter `{}`; it has {}", op.name, name,
                     quoted_list(names));
  }
}

/// `{stride} or {window_h}` is the first of the two, unless that one is unset.
std::string default_of(const Hole& hole, const Defines& earlier) {
  constexpr std::string_view kOr = " or ";
  const std::string text = fill(hole.default_value, earlier);
  return text.starts_with(kOr) ? text.substr(kOr.size()) : text.substr(0, text.find(kOr));
}

/// The text of each hole of the op's template.
Defines settle_holes(const OpTemplate& op, const Defines& given) {
  require_known_parameters(op, given);
  Defines texts{{"op", op.name}};
  for (const Hole& hole : op.holes) {
    const bool is_given = given.contains(hole.name);
    if (!is_given && hole.default_value.empty()) {
      texts[hole.name] = "";
      continue;
    }
    const std::string value = is_given ? given.at(hole.name) : default_of(hole, texts);
    const std::optional<std::string> text = notation::notation_of(value, hole.kind, texts);
    if (!text) {
      throw InputError("`{}` of the op `{}` takes {}, not `{}`", hole.name, op.name,
                       notation::describe_kind(hole.kind), value);
    }
    texts[hole.name] = fill(*text, texts);
    if (hole.name == "type") texts["wide"] = to_string(notation::wide_type(*parse_type(*text)));
  }
  texts["formula"] = fill(op.formula, texts);
  return texts;
}

}  // namespace

std::vector<LibraryOp> library_ops() {
  std::vector<LibraryOp> ops;
  for (const OpTemplate& each : notation::op_templates()) {
    LibraryOp& op = ops.emplace_back(LibraryOp{.name = each.name, .summary = each.summary});
    for (const Hole& hole : each.holes) {
      op.parameters.push_back(
          {hole.name, hole.default_value, notation::describe_kind(hole.kind), hole.summary});
    }
  }
  return ops;
}

std::vector<std::string> op_names() {
  std::vector<std::string> names;
  for (const OpTemplate& op : notation::op_templates()) names.push_back(op.name);
  return names;
}

std::optional<Source> find_op(std::string_view name, const Defines& values) {
  const std::vector<OpTemplate> ops = notation::op_templates();
  const auto op = std::ranges::find(ops, name, &OpTemplate::name);
  if (op == ops.end()) return std::nullopt;
  return Source{op->name,
                fmt::format("# {}\n{}", op->summary, fill(op->text, settle_holes(*op, values)))};
}

Program op_program(std::string_view name, const Defines& values) {
  const std::optional<Source> source = find_op(name, values);
  if (!source)
    throw InputError("there is no op `{}`; the ops are {}", name, quoted_list(op_names()));
  return std::move(parse_notation(*source).at(0));
}

}  // namespace strop
