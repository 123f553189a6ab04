#include "core/codegen/gpu/code.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/support/error.h"
#include "core/support/text.h"

namespace strop::gpu_source {
namespace {

/// An operator, and the loosest operands that it takes without parentheses.
struct Operator {
  std::string_view symbol;
  Binding result;
  Binding left;
  Binding right;
};

using enum Binding;

constexpr auto kOperators = std::to_array<Operator>({
    {"*", Product, Product, Prefix},
    {"/", Product, Product, Prefix},
    {"%", Product, Product, Prefix},
    {"+", Sum, Sum, Product},
    {"-", Sum, Sum, Product},
    {"<<", Bits, Prefix, Prefix},
    {">>", Bits, Prefix, Prefix},
    {"&", Bits, Prefix, Prefix},
    {"|", Bits, Prefix, Prefix},
    {"<", Comparison, Sum, Sum},
    {"<=", Comparison, Sum, Sum},
    {">=", Comparison, Sum, Sum},
    {"==", Comparison, Sum, Sum},
    {"!=", Comparison, Sum, Sum},
    {"&&", And, And, And},
    {"||", Or, Comparison, Comparison},
});

std::string at_least(Binding binding, const Code& code) {
  return code.binding >= binding ? code.text : "(" + code.text + ")";
}

}  // namespace

bool Code::is_word() const {
  return std::ranges::all_of(
      text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; });
}

Code infix(const Code& left, std::string_view symbol, const Code& right) {
  const auto* found = std::ranges::find(kOperators, symbol, &Operator::symbol);
  if (found == kOperators.end()) throw InternalError("`{}` is not an operator", symbol);
  return {
      fmt::format("{} {} {}", at_least(found->left, left), symbol, at_least(found->right, right)),
      found->result};
}

Code prefix(std::string_view symbol, const Code& operand) {
  const bool would_decrement = symbol == "-" && operand.text.starts_with('-');
  return {std::string(symbol) + at_least(would_decrement ? Primary : Prefix, operand), Prefix};
}

Code choice(const Code& condition, const Code& if_true, const Code& if_false) {
  return {
      fmt::format("{} ? {} : {}", at_least(Or, condition), at_least(Or, if_true), if_false.text),
      Choice};
}

Code invoke(std::string_view function, const std::vector<Code>& arguments) {
  std::vector<std::string> texts;
  for (const Code& argument : arguments) texts.push_back(argument.text);
  return {fmt::format("{}({})", function, join(texts))};
}

void append(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

Lines braced(const std::string& header, const Lines& body) {
  Lines lines{header.empty() ? "{" : header + " {"};
  for (const std::string& line : body) lines.push_back("  " + line);
  lines.emplace_back("}");
  return lines;
}

Lines branch(const Code& condition, const Lines& then, const Lines& otherwise) {
  Lines lines = braced("if (" + condition.text + ")", then);
  if (!otherwise.empty()) {
    lines.pop_back();
    append(lines, braced("} else", otherwise));
  }
  return lines;
}

}  // namespace strop::gpu_source
