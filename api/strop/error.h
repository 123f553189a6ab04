#pragma once

#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

namespace strop::dsl {

/// A place in the caller's code. Every function that can fail takes one last, by default its call.
using Where = std::source_location;

/// The one exception of this library. `what()` is `file:line:column: error: cause`.
class Error : public std::runtime_error {
 public:
  Error(std::string_view cause, Where where);

  /// The message without the place.
  std::string cause() const;
  Where where() const { return where_; }

 private:
  Where where_;
};

}  // namespace strop::dsl
