// The parameters of a request, and the ways to refuse one.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/error.h"
#include "db/survey.h"
#include "ui/json.h"

namespace strop::dashboard {

enum class HttpStatus : uint16_t {
  Ok = 200,
  SeeOther = 303,
  BadRequest = 400,
  Unauthorized = 401,
  Forbidden = 403,
  NotFound = 404,
  MethodNotAllowed = 405,
  Unprocessable = 422,
  ServerError = 500,
};

/// Ends one request.
class HttpError : public Error {
 public:
  HttpError(HttpStatus status, const std::string& message,
            std::optional<std::string> parameter = {})
      : Error(message), status(status), parameter(std::move(parameter)) {}

  Json to_json() const { return Json::object({{"error", what()}, {"parameter", parameter}}); }

  HttpStatus status;
  std::optional<std::string> parameter;
};

/// `complaint` follows the parameter's name.
HttpError bad_parameter(const std::string& name, std::string_view complaint);

/// Throws a bad_parameter unless the text is a whole number in the range.
int64_t parse_integer(const std::string& name, std::string_view text, int64_t least = 1,
                      int64_t most = std::numeric_limits<int64_t>::max());

/// The pieces between the separators, empty ones too.
std::vector<std::string> split(std::string_view text, char separator);

using Parameters = std::multimap<std::string, std::string>;

/// The most items on one page of a list.
inline constexpr int64_t kLongestPage = 1000;

/// Each reader throws a bad_parameter for a value that it cannot take.
class Query {
 public:
  /// Refuses a parameter that is repeated, or is not among the `known`.
  Query(Parameters parameters, const std::vector<std::string>& known);

  std::optional<std::string> text(const std::string& name) const;
  std::optional<RecordId> id(const std::string& name) const;
  int64_t integer(const std::string& name, int64_t otherwise, int64_t least, int64_t most) const;

  /// One of the words: by default, the first.
  std::string choice(const std::string& name, const std::vector<std::string>& words) const;

  /// From `offset` and `limit`.
  PageRange window() const;

 private:
  Parameters parameters_;
};

}  // namespace strop::dashboard
