#pragma once

#include "core/support/error.h"

namespace strop {

/// The database cannot be used just now, as on a full disk. It is no workload's fault.
class DatabaseError : public Error {
 public:
  using Error::Error;
};

}  // namespace strop
