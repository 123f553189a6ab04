#include "core/frontend/parser.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "core/frontend/lexer.h"
#include "core/frontend/limits.h"
#include "core/frontend/typing.h"
#include "core/frontend/vocabulary.h"

namespace strop::notation {
namespace {

using Kind = Token::Kind;

constexpr std::string_view kDefHint =
    "a kernel looks like `def twice(float(N) X) -> (Y) { Y(i) = 2 * X(i) }`";
constexpr std::string_view kSplitHint = "split it over several statements";

/// How tightly an infix operator binds. 0 for any other token.
int precedence(const Token& token) {
  constexpr auto kLevels = std::to_array<std::pair<std::string_view, int>>({{"||", 1},
                                                                            {"&&", 2},
                                                                            {"==", 3},
                                                                            {"!=", 3},
                                                                            {"<", 3},
                                                                            {"<=", 3},
                                                                            {">", 3},
                                                                            {">=", 3},
                                                                            {"+", 4},
                                                                            {"-", 4},
                                                                            {"*", 5},
                                                                            {"/", 5},
                                                                            {"%", 5}});
  for (const auto& [symbol, level] : kLevels) {
    if (token.text == symbol) return level;
  }
  return 0;
}

std::optional<AssignOperator> assign_operator(const std::string& text) {
  constexpr auto kFolds = std::to_array<std::pair<std::string_view, Op>>(
      {{"+=", Op::Add}, {"*=", Op::Mul}, {"min=", Op::Min}, {"max=", Op::Max}});
  if (text == "=") return AssignOperator{text};
  for (const auto& [symbol, fold] : kFolds) {
    if (text.starts_with(symbol)) return AssignOperator{text, fold, text.ends_with('!')};
  }
  return std::nullopt;
}

/// The `.1` of `X.1`, which the lexer takes for a real.
bool is_dimension_number(const Token& token) {
  return token.text.starts_with('.') && token.text.find_first_of("eE") == std::string::npos;
}

/// An initializer list would copy the subtrees.
template <typename... Nodes>
std::vector<Node> operand_list(Nodes... nodes) {
  std::vector<Node> list;
  (list.push_back(std::move(nodes)), ...);
  return list;
}

class Parser {
 public:
  Parser(const Source& source, std::vector<Token> tokens)
      : source_(source), tokens_(std::move(tokens)) {}

  std::vector<Def> file() {
    if (peek().kind == Kind::End) throw SourceError(source_, {}, "the file has no `def`", kDefHint);
    std::vector<Def> defs;
    while (peek().kind != Kind::End) defs.push_back(def());
    return defs;
  }

 private:
  const Token& peek() const { return tokens_[position_]; }
  const Token& advance() { return tokens_[position_++]; }
  Span span_from(size_t begin) const { return {begin, tokens_[position_ - 1].span.end}; }

  bool accept(std::string_view text) {
    if (peek().text != text) return false;
    advance();
    return true;
  }

  /// Keywords of other languages are names here, so the grammar may fail one token after them.
  void blame_foreign_keyword() const {
    for (size_t at = std::max<size_t>(position_, 1) - 1; at <= position_; ++at) {
      const Token& word = tokens_[at];
      if (const auto advice = advice_for_keyword(word.text)) {
        throw SourceError(source_, word.span, fmt::format("the notation has no `{}`", word.text),
                          *advice);
      }
    }
  }

  [[noreturn]] void fail_expecting(std::string_view what, std::string_view hint) const {
    blame_foreign_keyword();
    const std::string found =
        peek().kind == Kind::End ? "the end of the file" : fmt::format("`{}`", peek().text);
    throw SourceError(source_, peek().span, fmt::format("expected {}, found {}", what, found),
                      hint);
  }

  void expect(std::string_view text, std::string_view hint) {
    if (!accept(text)) fail_expecting(fmt::format("`{}`", text), hint);
  }

  void check_count(size_t count, size_t limit, std::string_view what, Span span) const {
    if (count <= limit) return;
    throw SourceError(source_, span, fmt::format("the limit is {} {}", limit, what),
                      "restructure the kernel so that it needs fewer");
  }

  Name name(std::string_view what, std::string_view hint) {
    if (peek().kind == Kind::Keyword) {
      fail_expecting(what, fmt::format("`{}` is a reserved word; {}", peek().text, hint));
    }
    if (peek().kind != Kind::Name) fail_expecting(what, hint);
    const Token& token = advance();
    return {token.text, token.span};
  }

  /// `( item, ... )`.
  template <typename Item>
  std::vector<Item> list(Item (Parser::*item)(), std::string_view hint) {
    expect("(", hint);
    std::vector<Item> items;
    if (accept(")")) return items;
    do {
      check_count(items.size() + 1, kMaxListItems, "items in a list", peek().span);
      items.push_back((this->*item)());
    } while (accept(","));
    if (!accept(")")) fail_expecting("`,` or `)`", hint);
    return items;
  }

  Def def() {
    expect("def", kDefHint);
    Def def{.name = name("the kernel's name", kDefHint)};
    def.inputs = list(&Parser::input, kDefHint);
    expect("->", kDefHint);
    def.outputs = peek().text == "(" ? list(&Parser::output, kDefHint) : std::vector{output()};
    expect("{", kDefHint);
    while (!accept("}")) {
      def.statements.push_back(statement());
      check_count(def.statements.size(), kMaxStatements, "statements in a kernel",
                  def.statements.back().left_span);
    }
    return def;
  }

  Type type() {
    const std::optional<Type> type = type_named(peek().text);
    if (!type) fail_expecting("a type", kTypesHint);
    try {
      typing::require_storable(*type);
    } catch (const typing::TypeError& error) {
      throw SourceError(source_, peek().span, error.what(), error.hint);
    }
    advance();
    return *type;
  }

  Declaration input() {
    constexpr std::string_view kHint = "declare a tensor as `float(M,N) A`, a scalar as `float a`";
    Declaration declaration{.type = type()};
    if (peek().text == "(") {
      const size_t begin = peek().span.begin;
      declaration.dimensions = list(&Parser::dimension, kHint);
      check_count(declaration.dimensions->size(), kMaxRank, "dimensions", span_from(begin));
    }
    declaration.name = name("a name", kHint);
    return declaration;
  }

  Declaration output() {
    if (peek().kind == Kind::Name) {
      const Token& next = tokens_[position_ + 1];
      if (next.kind == Kind::Name || next.text == "(") return input();
    }
    return {.name = name("an output", kDefHint)};
  }

  Node dimension() {
    if (peek().kind == Kind::Integer) return leaf(Node::Kind::Integer);
    if (peek().kind == Kind::Name) return leaf(Node::Kind::Name);
    fail_expecting("a dimension", "a dimension is a name or a whole number");
  }

  static constexpr std::string_view kLeftHint =
      "the subscripts on the left are bare names, as in `Y(i,j)`";

  Name left_index() { return name("an index", kLeftHint); }

  Statement statement() {
    Statement statement{.target =
                            name("a statement or `}`", "a statement looks like `Y(i) = X(i) + 1`")};
    if (peek().text == "(") statement.indices = list(&Parser::left_index, kLeftHint);
    statement.left_span = span_from(statement.target.span.begin);
    check_count(statement.indices.size(), kMaxRank, "dimensions", statement.left_span);

    const auto assign = assign_operator(peek().text);
    if (peek().text == "-" || peek().text == "/") {
      fail_expecting("an assignment",
                     fmt::format("write it out, as in `Y(i) = Y(i) {} X(i)`", peek().text));
    }
    if (!assign) {
      fail_expecting("an assignment", "use `=`, or fold with `+=`, `*=`, `min=` or `max=`");
    }
    advance();
    statement.assign = *assign;
    statement.value = expression();
    if (accept("<=>")) skip_equivalent();
    if (accept("where")) {
      do {
        check_count(statement.clauses.size() + 1, kMaxListItems, "items in a list", peek().span);
        statement.clauses.push_back(clause());
      } while (accept(","));
    }
    accept(";");
    return statement;
  }

  /// `<=> f(...)` names a library function that does the same.
  void skip_equivalent() {
    constexpr std::string_view kHint = "an equivalent looks like `<=> matmul(A, B)`";
    name("a function's name", kHint);
    list(&Parser::expression, kHint);
  }

  Clause clause() {
    constexpr std::string_view kHint = "a clause is `k in 0:3`, `t = X(i) + 1` or `exists X(i)`";
    if (accept("exists")) return ExistsClause{expression()};
    Name subject = name("a clause", kHint);
    if (accept("=")) return LetClause{std::move(subject), expression()};
    if (!accept("in")) fail_expecting("`in` or `=`", kHint);
    Node low = expression();
    expect(":", kHint);
    return RangeClause{std::move(subject), std::move(low), expression()};
  }

  Node leaf(Node::Kind kind) {
    const Token& token = advance();
    return {.kind = kind, .text = token.text, .span = token.span};
  }

  /// A node that starts at `begin` and ends with the last token that was read.
  Node branch(Node::Kind kind, std::string text, std::vector<Node> operands, size_t begin) const {
    Node node{kind, std::move(text), std::move(operands), span_from(begin)};
    for (const Node& operand : node.operands) {
      node.height = std::max(node.height, operand.height + 1);
    }
    if (node.height > kMaxDepth) {
      throw SourceError(source_, node.span,
                        fmt::format("this is deeper than the limit of {} operations", kMaxDepth),
                        kSplitHint);
    }
    return node;
  }

  /// Every cycle of the grammar passes through here, which bounds the recursion.
  Node nested(Node (Parser::*part)()) {
    if (++nesting_ > kMaxNesting) {
      throw SourceError(source_, peek().span,
                        fmt::format("this nests deeper than the limit of {} levels", kMaxNesting),
                        kSplitHint);
    }
    Node node = (this->*part)();
    --nesting_;
    return node;
  }

  Node expression() { return nested(&Parser::conditional); }

  Node conditional() {
    const size_t begin = peek().span.begin;
    Node condition = infix(1);
    if (!accept("?")) return condition;
    Node if_true = expression();
    expect(":", "a conditional looks like `i > 0 ? a : b`");
    Node if_false = expression();
    return branch(Node::Kind::Conditional, "?",
                  operand_list(std::move(condition), std::move(if_true), std::move(if_false)),
                  begin);
  }

  /// Operands joined, left to right, by operators that bind at least as tightly as `loosest`.
  Node infix(int loosest) {
    const size_t begin = peek().span.begin;
    Node left = prefix();
    while (precedence(peek()) >= loosest) {
      const Token& symbol = advance();
      if (symbol.text == "*" && peek().text == "*") {
        fail_expecting("a value", "write a power as `pow(x, y)`, or a square as `x * x`");
      }
      Node right = infix(precedence(symbol) + 1);
      left = branch(Node::Kind::Infix, symbol.text, operand_list(std::move(left), std::move(right)),
                    begin);
    }
    return left;
  }

  Node prefix() {
    if (peek().text != "-" && peek().text != "!") return primary();
    const Token& symbol = advance();
    return branch(Node::Kind::Prefix, symbol.text, operand_list(nested(&Parser::prefix)),
                  symbol.span.begin);
  }

  Node primary() {
    switch (peek().kind) {
      case Kind::Integer: return leaf(Node::Kind::Integer);
      case Kind::Real: return leaf(Node::Kind::Real);
      case Kind::Name: return name_or_apply();
      default: break;
    }
    if (!accept("(")) fail_expecting("a value", "a value is a number, a name, `X(i)` or `(...)`");
    Node inner = expression();
    expect(")", "a `(` before this is still open");
    return inner;
  }

  Node name_or_apply() {
    Node head = leaf(Node::Kind::Name);
    if (is_dimension_number(peek())) {
      Node dimension = leaf(Node::Kind::Integer);
      dimension.text.erase(0, 1);
      return branch(Node::Kind::Extent, head.text, operand_list(std::move(dimension)),
                    head.span.begin);
    }
    if (peek().text != "(") return head;
    return branch(Node::Kind::Apply, head.text,
                  list(&Parser::expression, fmt::format("`{}(` is still open", head.text)),
                  head.span.begin);
  }

  const Source& source_;
  std::vector<Token> tokens_;
  size_t position_ = 0;
  int nesting_ = 0;
};

}  // namespace

std::vector<Def> parse_defs(const Source& source, const Defines& defines) {
  return Parser(source, tokenize(source, defines)).file();
}

}  // namespace strop::notation
