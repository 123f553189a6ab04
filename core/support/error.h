#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace strop {

/// A failure while running: a full disk, a dead worker. The command line exits with 1.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : std::runtime_error(message) {}

  template <typename First, typename... Rest>
  Error(fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest)
      : Error(fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...)) {}
};

/// Something the user gave is wrong, and the message says what. The command line exits with 2.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A broken invariant: a fault in Strop, never in its input.
class InternalError : public Error {
 public:
  using Error::Error;
};

}  // namespace strop
