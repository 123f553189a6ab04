#pragma once

#include <exception>
#include <functional>

namespace strop {

/// Called at least every `kPulseSeconds` of a wait for a worker. To give up, it throws Cancelled.
using Pulse = std::function<void()>;

inline constexpr double kPulseSeconds = 0.05;

/// It is no fault of the candidate's, and so no Error.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

}  // namespace strop
