#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace strop::gpu_source {

/// How tightly an expression of C holds together, loosest first.
enum class Binding : uint8_t { Choice, Or, And, Comparison, Bits, Sum, Product, Prefix, Primary };

/// An expression of C. It gets the parentheses that C needs, and those that compilers warn about.
struct Code {
  std::string text;
  Binding binding = Binding::Primary;

  /// Whether it is one name or one number, and so costs nothing to repeat.
  bool is_word() const;
};

Code infix(const Code& left, std::string_view symbol, const Code& right);
Code prefix(std::string_view symbol, const Code& operand);
Code choice(const Code& condition, const Code& if_true, const Code& if_false);
Code invoke(std::string_view function, const std::vector<Code>& arguments);

/// Statements of C, a line in each string.
using Lines = std::vector<std::string>;

void append(Lines& lines, const Lines& more);

/// `header { body }`, where the header may be empty.
Lines braced(const std::string& header, const Lines& body);

/// An `if`, with no `else` unless there is something in it.
Lines branch(const Code& condition, const Lines& then, const Lines& otherwise = {});

}  // namespace strop::gpu_source
