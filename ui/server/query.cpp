#include "ui/server/query.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/support/text.h"

namespace strop::dashboard {
namespace {

constexpr int64_t kUnbounded = std::numeric_limits<int64_t>::max();
constexpr int64_t kUsualPage = 100;

}  // namespace

HttpError bad_parameter(const std::string& name, std::string_view complaint) {
  return {HttpStatus::BadRequest, fmt::format("`{}` {}", name, complaint), name};
}

int64_t parse_integer(const std::string& name, std::string_view text, int64_t least, int64_t most) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && end == text.end() && value >= least && value <= most) return value;
  const std::string range = most == kUnbounded ? "up" : fmt::format("to {}", most);
  throw bad_parameter(name,
                      fmt::format("takes a whole number from {} {}, not `{}`", least, range, text));
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces(1);
  for (const char letter : text) {
    if (letter == separator) {
      pieces.emplace_back();
    } else {
      pieces.back() += letter;
    }
  }
  return pieces;
}

Query::Query(Parameters parameters, const std::vector<std::string>& known)
    : parameters_(std::move(parameters)) {
  for (const auto& [name, value] : parameters_) {
    if (std::ranges::find(known, name) == known.end()) {
      throw bad_parameter(name, "is no parameter of this route, which takes " + quoted_list(known));
    }
    if (parameters_.count(name) > 1) throw bad_parameter(name, "is given twice");
  }
}

std::optional<std::string> Query::text(const std::string& name) const {
  const auto found = parameters_.find(name);
  return found == parameters_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<RecordId> Query::id(const std::string& name) const {
  const std::optional<std::string> given = text(name);
  return given ? std::optional(parse_integer(name, *given)) : std::nullopt;
}

int64_t Query::integer(const std::string& name, int64_t otherwise, int64_t least,
                       int64_t most) const {
  const std::optional<std::string> given = text(name);
  return given ? parse_integer(name, *given, least, most) : otherwise;
}

std::string Query::choice(const std::string& name, const std::vector<std::string>& words) const {
  std::string word = text(name).value_or(words.front());
  if (std::ranges::find(words, word) != words.end()) return word;
  throw bad_parameter(name, fmt::format("takes one of {}, not `{}`", quoted_list(words), word));
}

PageRange Query::window() const {
  return {.offset = integer("offset", 0, 0, kUnbounded),
          .limit = integer("limit", kUsualPage, 0, kLongestPage)};
}

}  // namespace strop::dashboard
