#include "strop/error.h"

#include <fmt/core.h>

namespace strop::dsl {
namespace {

std::string prefix(Where where) {
  return fmt::format("{}:{}:{}: error: ", where.file_name(), where.line(), where.column());
}

}  // namespace

Error::Error(std::string_view cause, Where where)
    : std::runtime_error(prefix(where).append(cause)), where_(where) {}

std::string Error::cause() const { return what() + prefix(where_).size(); }

}  // namespace strop::dsl
