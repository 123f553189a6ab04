#include "ui/json.h"

#include <nlohmann/json.hpp>

namespace strop {
namespace {

std::string dump(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

Json::Json(bool value) : text_(value ? "true" : "false") {}
Json::Json(double value) : text_(dump(value)) {}
Json::Json(int64_t value) : text_(std::to_string(value)) {}
Json::Json(uint64_t value) : text_(std::to_string(value)) {}
Json::Json(const std::string& value) : text_(dump(value)) {}

Json::Json(const std::vector<Json>& items) : text_("[") {
  const char* separator = "";
  for (const Json& item : items) text_.append(std::exchange(separator, ",")).append(item.text_);
  text_ += ']';
}

Json Json::object(const std::vector<Member>& members) {
  Json object;
  object.text_ = "{";
  const char* separator = "";
  for (const auto& [key, member] : members) {
    object.text_.append(std::exchange(separator, ",")).append(dump(key)).append(":");
    object.text_ += member.text_;
  }
  object.text_ += '}';
  return object;
}

std::optional<std::string> Json::as_string() const {
  if (!text_.starts_with('"')) return std::nullopt;
  return nlohmann::json::parse(text_).get<std::string>();
}

}  // namespace strop
