#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace strop {

/// A JSON value for output, held as its text. It keeps the JSON library, which takes seconds to
/// compile, out of every file that only has something to report.
class Json {
 public:
  using Member = std::pair<std::string, Json>;

  Json() = default;  ///< Null.
  Json(bool value);
  Json(double value);  ///< Null unless it is finite.
  Json(int64_t value);
  Json(uint64_t value);
  Json(int value) : Json(int64_t{value}) {}
  Json(const std::string& value);
  Json(const char* value) : Json(std::string(value)) {}
  Json(const std::vector<Json>& items);

  template <typename Value>
  Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}

  template <typename Value>
  Json(const std::vector<Value>& items) : Json(std::vector<Json>(items.begin(), items.end())) {}

  template <typename Value>
  Json(const std::map<std::string, Value>& members)
      : Json(object(std::vector<Member>(members.begin(), members.end()))) {}

  /// The members keep their order, and their keys must differ.
  static Json object(const std::vector<Member>& members);

  bool is_null() const { return text_ == "null"; }

  /// Empty unless it is a string.
  std::optional<std::string> as_string() const;

  /// On one line. Bytes that are not UTF-8 become U+FFFD.
  std::string to_string() const { return text_; }

 private:
  std::string text_ = "null";
};

}  // namespace strop
