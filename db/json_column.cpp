#include "db/json_column.h"

#include <nlohmann/json.hpp>

namespace strop {
namespace {

using Json = nlohmann::json;

std::string dump(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <typename Value>
bool parse(const std::string& text, Value& value) {
  try {
    value = Json::parse(text).get<Value>();
    return true;
  } catch (const Json::exception&) {
    return false;
  }
}

}  // namespace

std::string to_column(const std::map<std::string, int64_t>& value) { return dump(value); }
std::string to_column(const std::map<std::string, double>& value) { return dump(value); }
std::string to_column(const std::set<std::string>& value) { return dump(value); }
std::string to_column(const std::vector<int64_t>& value) { return dump(value); }
std::string to_column(const std::vector<double>& value) { return dump(value); }

bool from_column(const std::string& text, std::map<std::string, int64_t>& value) {
  return parse(text, value);
}

bool from_column(const std::string& text, std::map<std::string, double>& value) {
  return parse(text, value);
}

bool from_column(const std::string& text, std::set<std::string>& value) {
  return parse(text, value);
}

bool from_column(const std::string& text, std::vector<int64_t>& value) {
  return parse(text, value);
}

bool from_column(const std::string& text, std::vector<double>& value) { return parse(text, value); }

}  // namespace strop
