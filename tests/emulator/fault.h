#pragma once

#include "core/support/error.h"

namespace strop::emulator {

/// A kernel did what would fault on a GPU, or what only works there by luck.
class Fault : public Error {
 public:
  using Error::Error;
};

}  // namespace strop::emulator
