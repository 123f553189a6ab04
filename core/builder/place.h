#pragma once

#include <any>
#include <string>
#include <utility>

#include "core/support/error.h"

namespace strop::builder {

/// A place in the user's code.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
  std::any native;  ///< The same in the front end's own form, which errors hand back.
};

inline std::string to_string(const Place& place) {
  return fmt::format("{}:{}:{}", place.file, place.line, place.column);
}

/// A fault of an earlier call that shows only now. Any other InputError is the fault of the call
/// that throws it, whose place the front end knows.
class EarlierError : public InputError {
 public:
  EarlierError(Place at, const std::string& cause) : InputError(cause), place(std::move(at)) {}

  Place place;
};

}  // namespace strop::builder
