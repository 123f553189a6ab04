#pragma once

#include "core/support/error.h"

namespace strop {

/// The program has no result on these inputs.
class DataError : public InputError {
 public:
  using InputError::InputError;
};

/// A subscript that is checked as the kernel runs left its tensor.
class OutOfRangeError : public DataError {
 public:
  using DataError::DataError;
};

/// A While ran for longer than any that is meant to end.
class EndlessLoopError : public DataError {
 public:
  using DataError::DataError;
};

}  // namespace strop
