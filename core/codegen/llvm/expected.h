// Turns LLVM's errors into Strop's. For this folder alone: it needs LLVM's headers.
#pragma once

#include <llvm/Support/Error.h>

#include <string_view>
#include <utility>

#include "core/support/error.h"

namespace strop {

/// `action` completes "cannot ...".
inline void throw_on_error(llvm::Error error, std::string_view action) {
  if (error) throw Error("cannot {}: {}", action, llvm::toString(std::move(error)));
}

template <typename Value>
Value value_or_throw(llvm::Expected<Value> result, std::string_view action) {
  throw_on_error(result.takeError(), action);
  return std::move(*result);
}

}  // namespace strop
