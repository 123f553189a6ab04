// For this folder alone: maps and lists as JSON text, which SQL's own functions can look into.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace strop {

/// Equal values give equal text, so such a column can be part of a key.
std::string to_column(const std::map<std::string, int64_t>& value);
std::string to_column(const std::map<std::string, double>& value);
std::string to_column(const std::set<std::string>& value);
std::string to_column(const std::vector<int64_t>& value);
std::string to_column(const std::vector<double>& value);

/// Returns false, and leaves `value` as it was, if the text is damaged.
bool from_column(const std::string& text, std::map<std::string, int64_t>& value);
bool from_column(const std::string& text, std::map<std::string, double>& value);
bool from_column(const std::string& text, std::set<std::string>& value);
bool from_column(const std::string& text, std::vector<int64_t>& value);
bool from_column(const std::string& text, std::vector<double>& value);

}  // namespace strop
