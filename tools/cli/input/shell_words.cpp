#include "tools/cli/input/shell_words.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "core/support/error.h"
#include "core/support/text.h"

namespace strop::cli {
namespace {

constexpr char kNoQuote = '\0';

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

/// Whether a backslash before `next` is an escape, and not itself.
bool escapes(char quote, char next) {
  return quote == kNoQuote || (quote == '"' && is_one_of(next, "$`\"\\\n"));
}

}  // namespace

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  const auto word = [&]() -> std::string& {
    return std::exchange(in_word, true) ? words.back() : words.emplace_back();
  };
  char quote = kNoQuote;
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\\' && i + 1 < text.size() && escapes(quote, text[i + 1])) {
      if (text[++i] != '\n') word() += text[i];
    } else if (quote != kNoQuote && letter == quote) {
      quote = kNoQuote;
    } else if (quote == kNoQuote && is_one_of(letter, "'\"")) {
      quote = letter;
      word();
    } else if (quote == kNoQuote && is_one_of(letter, " \t\n")) {
      in_word = false;
    } else {
      word() += letter;
    }
  }
  if (quote != kNoQuote) throw InputError("a {} is never closed in `{}`", quote, text);
  return words;
}

std::string quote_word(std::string_view word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || is_one_of(letter, "-_=/.,:@%+");
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string join_words(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), quote_word);
  return join(quoted, " ");
}

}  // namespace strop::cli
