#pragma once

#include <chrono>

namespace strop {

/// The seconds since the Unix epoch, as records count them.
inline double time_stamp() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace strop
