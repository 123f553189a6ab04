#include "core/support/located_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <sstream>
#include <string_view>
#include <utility>

namespace strop {
namespace {

using Kind = JsonNode::Kind;

constexpr size_t kDeepestNesting = 16;
constexpr size_t kMostValues = 500'000;
constexpr std::string_view kSpaces = " \t\n";
constexpr std::string_view kBetweenTokens = " \t\n,:";
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

/// The length of the string that `rest` starts with. One that is never closed ends with its line.
size_t string_length(std::string_view rest) {
  size_t length = 1;
  while (length < rest.size() && rest[length] != '"' && rest[length] != '\n') {
    length += rest[length] == '\\' ? 2 : 1;
  }
  return length + 1;
}

/// The length of the comment, or of the space that JSON lacks, at `at`. It is 0 if there is none.
size_t filler_length(const Source& source, size_t at) {
  const std::string_view rest = std::string_view(source.text).substr(at);
  if (rest.starts_with(kNoBreakSpace)) return kNoBreakSpace.size();
  if (rest.starts_with("//") || rest.starts_with('#'))
    return rest.substr(0, rest.find('\n')).size();
  if (!rest.starts_with("/*")) return 0;
  const size_t end = rest.find("*/", 2);
  if (end == std::string_view::npos) {
    throw SourceError(source, {at, at + 2}, "this comment is never closed");
  }
  return end + 2;
}

/// The text with spaces for its comments and trailing commas, so that the rest keeps its place.
std::string strict_text(const Source& source) {
  std::string text = source.text;
  std::optional<size_t> comma;  // If nothing has followed it yet.
  for (size_t at = 0; at < text.size();) {
    if (const size_t length = filler_length(source, at)) text.replace(at, length, length, ' ');
    const char next = text[at];
    if (comma && (next == ']' || next == '}')) text[*comma] = ' ';
    if (kSpaces.find(next) == std::string_view::npos) {
      comma = next == ',' ? std::optional(at) : std::nullopt;
    }
    at += next == '"' ? string_length(std::string_view(text).substr(at)) : 1;
  }
  return text;
}

/// The parser's message without its own account of the place.
std::string_view bare_cause(std::string_view message) {
  message = message.substr(0, message.find("; last read"));
  for (const std::string_view lead : {"] ", " - "}) {
    const size_t found = message.find(lead);
    if (found != std::string_view::npos) message.remove_prefix(found + lead.size());
  }
  return message;
}

/// The parser tells no places. But a token starts at the first sign of one after the last token,
/// and ends where the parser has got to in the stream.
class TreeBuilder final : public nlohmann::json::json_sax_t {
 public:
  explicit TreeBuilder(const Source& source)
      : source_(source), text_(strict_text(source)), stream_(text_) {}

  JsonNode build() {
    open_.emplace_back();  // It holds the document.
    nlohmann::json::sax_parse(stream_, this);
    return std::move(open_.at(0).node.items.at(0));
  }

  bool null() override { return add_word(Kind::Null); }
  bool boolean(bool /*value*/) override { return add_word(Kind::Boolean); }
  bool number_integer(number_integer_t /*value*/) override { return add_number(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return add_number(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return add_number();
  }
  bool string(string_t& value) override { return add(Kind::String, take_token(), value); }
  bool binary(binary_t& /*value*/) override { return false; }  // Text has none.
  bool start_array(size_t /*size*/) override { return open(Kind::List); }
  bool start_object(size_t /*size*/) override { return open(Kind::Object); }
  bool end_array() override { return close(); }
  bool end_object() override { return close(); }

  bool key(string_t& name) override {
    Container& object = open_.back();
    object.next_key = name;
    object.next_key_span = take_token();
    if (object.keys.insert(name).second) return true;
    throw SourceError(source_, object.next_key_span, fmt::format("`{}` is given twice", name));
  }

  bool parse_error(size_t bytes_read, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const size_t at = std::min(next_token(), bytes_read - 1);
    if (at >= text_.size()) throw ended_early();
    const std::string_view cause = bare_cause(error.what());
    if (cause == "invalid literal") throw unquoted(at);
    if (lacks_separator(at)) {
      const bool after_key = last_.begin == open_.back().next_key_span.begin;
      throw SourceError(source_, {last_.end, last_.end},
                        fmt::format("a {} is missing here", after_key ? "colon" : "comma"));
    }
    throw SourceError(source_, {at, at}, cause);
  }

 private:
  struct Container {
    JsonNode node;
    std::set<std::string> keys;
    std::string next_key;
    Span next_key_span;
  };

  size_t next_token() const {
    return std::min(text_.find_first_not_of(kBetweenTokens, last_.end), text_.size());
  }

  size_t end_of_word(size_t begin) const {
    return std::min(text_.find_first_of(" \t\n,]}\"", begin), text_.size());
  }

  Span take_token() { return last_ = {next_token(), static_cast<size_t>(stream_.tellg())}; }

  std::string typed(Span span) const { return text_.substr(span.begin, span.end - span.begin); }

  bool add_word(Kind kind) {
    const Span span = take_token();
    return add(kind, span, typed(span));
  }

  /// The parser would take the front of `8h` or `07:00` for a number, and blame the rest.
  bool add_number() {
    last_ = {next_token(), end_of_word(next_token())};
    if (!nlohmann::json::accept(typed(last_))) throw unquoted(last_.begin);
    return add(Kind::Number, last_, typed(last_));
  }

  bool add(Kind kind, Span span, std::string text, std::vector<JsonNode> items = {}) {
    if (++values_ > kMostValues) {
      throw SourceError(source_, span, fmt::format("the limit is {} values", kMostValues));
    }
    Container& parent = open_.back();
    parent.node.items.push_back(
        {kind, span, std::move(text), std::move(items), parent.next_key, parent.next_key_span});
    return true;
  }

  bool open(Kind kind) {
    open_.push_back({.node = {.kind = kind, .span = take_token()}});
    if (open_.size() <= 1 + kDeepestNesting) return true;
    throw SourceError(source_, last_, fmt::format("this is nested over {} deep", kDeepestNesting));
  }

  bool close() {
    JsonNode node = std::move(open_.back().node);
    open_.pop_back();
    return add(node.kind, {node.span.begin, take_token().end}, "", std::move(node.items));
  }

  /// Whether a value starts at `at` that nothing but spaces parts from the key or value before.
  bool lacks_separator(size_t at) const {
    constexpr std::string_view kValueStarts = "\"[{-0123456789";
    return open_.size() > 1 && last_.begin != open_.back().node.span.begin &&
           text_.find_first_not_of(kSpaces, last_.end) == at &&
           kValueStarts.find(text_[at]) != std::string_view::npos;
  }

  SourceError ended_early() const {
    if (open_.size() == 1) return {source_, last_, "expected one JSON value"};
    const Span bracket = open_.back().node.span;
    return {source_, bracket, fmt::format("this `{}` is never closed", typed(bracket))};
  }

  SourceError unquoted(size_t begin) const {
    const Span word{begin, end_of_word(begin)};
    return {source_, word, fmt::format("`{}` is not JSON", typed(word)),
            R"(keys and text go in straight double quotes, as in "time": "8h")"};
  }

  const Source& source_;
  std::string text_;
  std::istringstream stream_;
  std::vector<Container> open_;
  size_t values_ = 0;
  Span last_;  ///< The last token that was not a separator.
};

}  // namespace

JsonNode parse_json(const Source& source) { return TreeBuilder(source).build(); }

}  // namespace strop
