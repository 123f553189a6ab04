#include "core/frontend/lexer.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/frontend/characters.h"
#include "core/frontend/template.h"

namespace strop::notation {
namespace {

using Kind = Token::Kind;

/// Longest first, so that the first match is the longest.
constexpr auto kSymbols = std::to_array<std::string_view>(
    {"min=!", "max=!", "min=", "max=", "<=>", "+=!", "*=!", "+=", "*=", "->", "==",
     "!=",    "<=",    ">=",   "&&",   "||",  "(",   ")",   "{",  "}",  ",",  ":",
     ";",     "?",     "+",    "-",    "*",   "/",   "%",   "!",  "<",  ">",  "="});

constexpr auto kKeywords = std::to_array<std::string_view>({"def", "where", "in", "exists"});

Kind kind_of_word(std::string_view word) {
  return std::ranges::find(kKeywords, word) != kKeywords.end() ? Kind::Keyword : Kind::Name;
}

class Lexer {
 public:
  Lexer(const Source& source, const Defines& defines)
      : source_(source), filled_(fill_template(source, defines)) {}

  std::vector<Token> run() {
    std::vector<Token> tokens;
    while (skip_blanks()) tokens.push_back(next_token());
    // Blaming the place after the last token shows a line with something on it.
    const size_t end = tokens.empty() ? 0 : tokens.back().span.end;
    tokens.push_back({.kind = Kind::End, .span = {end, end}});
    return tokens;
  }

 private:
  std::string_view rest() const { return std::string_view(filled_.text).substr(position_); }
  char peek(size_t ahead) const { return ahead < rest().size() ? rest()[ahead] : '\0'; }

  /// Returns whether any text is left.
  bool skip_blanks() {
    position_ += std::min(rest().find_first_not_of(" \t\n\r\f\v"), rest().size());
    return !rest().empty();
  }

  Token take(Kind kind, size_t length) {
    Token token{kind, std::string(rest().substr(0, length)),
                filled_.origin(position_, position_ + length)};
    position_ += length;
    return token;
  }

  [[noreturn]] void fail(size_t length, std::string_view cause, std::string_view hint) const {
    throw SourceError(source_, filled_.origin(position_, position_ + length), cause, hint);
  }

  Token next_token() {
    if (is_digit(peek(0)) || (peek(0) == '.' && is_digit(peek(1)))) return number();
    if (rest().starts_with("//") || rest().starts_with("/*")) {
      fail(2, fmt::format("unexpected `{}`", rest().substr(0, 2)),
           "a comment starts with `#`, and `/` on integers already floors");
    }
    for (const std::string_view symbol : kSymbols) {
      if (rest().starts_with(symbol)) return take(Kind::Symbol, symbol.size());
    }
    const size_t length = name_length(rest());
    if (length == 0) refuse_character();
    return take(kind_of_word(rest().substr(0, length)), length);
  }

  size_t end_of_digits(size_t from) const {
    while (is_digit(peek(from))) ++from;
    return from;
  }

  Token number() {
    const size_t whole = end_of_digits(0);
    size_t length = peek(whole) == '.' ? end_of_digits(whole + 1) : whole;
    if (peek(length) == 'e' || peek(length) == 'E') {
      const size_t digits = length + (peek(length + 1) == '+' || peek(length + 1) == '-' ? 2 : 1);
      if (is_digit(peek(digits))) length = end_of_digits(digits);
    }
    if (rest().substr(whole).starts_with("..")) {
      fail(whole + 2, fmt::format("`{}` is not a number", rest().substr(0, whole + 2)),
           "a range is written `k in 0:3`, and leaves out its end");
    }
    if (is_letter(peek(length)) || peek(length) == '.') {
      length += std::max<size_t>(name_length(rest().substr(length)), 1);
      fail(length, fmt::format("`{}` is not a number", rest().substr(0, length)),
           "numbers are decimal and take no suffix: 7, 0.25, 1e-05; a product needs `*`");
    }
    return take(length == whole ? Kind::Integer : Kind::Real, length);
  }

  [[noreturn]] void refuse_character() const {
    const auto byte = static_cast<unsigned char>(peek(0));
    if (byte >= 0x80) {
      fail(1, "unexpected non-ASCII character",
           "only comments may hold these; look for a typographic minus or a no-break space");
    }
    if (byte < ' ' || byte == 0x7F) {
      fail(1, fmt::format("unexpected control character {:#04x}", byte), "delete it");
    }
    std::string_view hint = "the operators are + - * / % < <= > >= == != && || ! and ?:";
    if (byte == '[' || byte == ']') hint = "subscripts go in round brackets, as in `X(i,j)`";
    if (byte == '^') hint = "write a power as `pow(x, y)`";
    fail(1, fmt::format("unexpected character `{}`", peek(0)), hint);
  }

  const Source& source_;
  FilledText filled_;
  size_t position_ = 0;
};

}  // namespace

std::vector<Token> tokenize(const Source& source, const Defines& defines) {
  return Lexer(source, defines).run();
}

}  // namespace strop::notation
