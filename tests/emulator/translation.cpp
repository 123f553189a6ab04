#include "tests/emulator/translation.h"

#include <algorithm>
#include <cctype>
#include <span>
#include <string_view>
#include <vector>

#include "core/support/error.h"

namespace strop::emulator {
namespace {

/// A word, a string or one other character, with the space and the comments in front of it.
struct Token {
  std::string_view space;
  std::string text;
};

using Tokens = std::span<Token>;

bool is_in_word(char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

size_t space_length(std::string_view text) {
  size_t end = 0;
  while (true) {
    end = std::min(text.find_first_not_of(" \t\n", end), text.size());
    if (text.substr(end).starts_with("//")) {
      end = text.find('\n', end);
    } else if (text.substr(end).starts_with("/*")) {
      end = text.find("*/", end) + 2;
    } else {
      return end;
    }
  }
}

size_t token_length(std::string_view text) {
  if (text.starts_with('"')) return text.find('"', 1) + 1;
  return std::max<size_t>(1, std::ranges::find_if_not(text, is_in_word) - text.begin());
}

/// The last one is empty.
std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  do {
    const std::string_view space = source.substr(0, space_length(source));
    source.remove_prefix(space.size());
    tokens.push_back({space, std::string(source.substr(0, token_length(source)))});
    source.remove_prefix(tokens.back().text.size());
  } while (!tokens.back().text.empty());
  return tokens;
}

size_t position_of(Tokens tokens, std::string_view text, size_t from = 0) {
  const auto found = std::ranges::find(tokens.subspan(from), text, &Token::text);
  if (found == tokens.end()) throw Error("`{}` is not followed by `{}`", tokens[0].text, text);
  return found - tokens.begin();
}

/// `asm volatile("..." : "=r"(a) : "r"(b) : "memory")` becomes
/// `emulated_asm("...", "=r"_operand(a), "r"_operand(b))`.
void translate_asm(Tokens tokens) {
  const size_t open = position_of(tokens, "(");
  tokens[0].text = "emulated_asm";
  if (open == 2) tokens[1].text.clear();
  int section = 0;  // The text, the outputs, the inputs, and what is clobbered.
  int depth = 1;
  for (Token& token : tokens.subspan(open + 1)) {
    if (token.text == "(") ++depth;
    if (token.text == ")" && --depth == 0) return;
    if (depth > 1) continue;
    if (token.text == ":") ++section;
    if (token.text == ":" || token.text == "," || section == 3) {
      token.text.clear();
    } else if (section > 0 && token.text.starts_with('"')) {
      token.text = ", " + token.text + "_operand";
    }
  }
}

/// `tokens` starts at `__global__`.
std::pair<std::string, unsigned> read_kernel(Tokens tokens) {
  size_t open = position_of(tokens, "(");
  unsigned most_threads = 1024;
  if (tokens[open - 1].text == "__launch_bounds__") {
    most_threads = std::stoul(tokens[open + 1].text);
    open = position_of(tokens, "(", open + 1);
  }
  return {tokens[open - 1].text, most_threads};
}

}  // namespace

Translation translate(const std::string& source) {
  std::vector<Token> tokens = tokenize(source);
  Translation translation;
  for (size_t position = 0; position < tokens.size(); ++position) {
    const Tokens rest = Tokens(tokens).subspan(position);
    if (rest[0].text == "asm") translate_asm(rest);
    if (rest[0].text == "__global__") translation.kernels.insert(read_kernel(rest));
    if (rest[0].text == "__shared__") {
      if (position == 0 || tokens[position - 1].text != "extern") {
        throw Error("the emulator has only dynamic shared memory");
      }
      rest[position_of(rest, "]")].text = "] __asm__(\"emulated_shared_memory\")";
    }
    translation.text.append(rest[0].space).append(rest[0].text);
  }
  for (const auto& [name, most_threads] : translation.kernels) {
    translation.text += fmt::format("\nEMULATED_ENTRY({})", name);
  }
  return translation;
}

}  // namespace strop::emulator
