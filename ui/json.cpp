#include "ui/json.h"

#include <nlohmann/json.hpp>

namespace strop {

using Value = nlohmann::ordered_json;

struct Json::Node {
  Value value;
};

Json::Json(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}
Json::Json() : Json(Node{}) {}
Json::Json(bool value) : Json(Node{value}) {}
Json::Json(double value) : Json(Node{value}) {}
Json::Json(int64_t value) : Json(Node{value}) {}
Json::Json(uint64_t value) : Json(Node{value}) {}
Json::Json(const std::string& value) : Json(Node{value}) {}

Json::Json(const std::vector<Json>& items) {
  Value array = Value::array();
  for (const Json& item : items) array.push_back(item.node_->value);
  node_ = std::make_shared<const Node>(Node{std::move(array)});
}

Json Json::object(const std::vector<Member>& members) {
  Value object = Value::object();
  for (const auto& [key, member] : members) object[key] = member.node_->value;
  return Json(Node{std::move(object)});
}

bool Json::is_null() const { return node_->value.is_null(); }

std::optional<std::string> Json::as_string() const {
  return node_->value.is_string() ? std::optional(node_->value.get<std::string>()) : std::nullopt;
}

std::string Json::to_string() const {
  return node_->value.dump(-1, ' ', false, Value::error_handler_t::replace);
}

}  // namespace strop
