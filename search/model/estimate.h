#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "search/model/analysis.h"

namespace strop {

/// What can hold a kernel up.
enum class Resource : uint8_t {
  Arithmetic,
  Accesses,  ///< The units that load and store.
  Issue,     ///< The rate at which instructions of any kind start.
  Latency,
  Spills,
  L2,
  L3,
  Memory,
  SharedMemory,
  Synchronization,  ///< Forks, launches and barriers.
  IdleThreads,
};

inline constexpr size_t kResources = static_cast<size_t>(Resource::IdleThreads) + 1;

std::string_view to_string(Resource resource);

/// The time of one call on a typical machine of the target's kind. It is meant to rank schedules.
struct TimeEstimate {
  double seconds = 0;                        ///< Always positive.
  std::array<double, kResources> demands{};  ///< The seconds that each would take alone.

  double& operator[](Resource resource) { return demands[static_cast<size_t>(resource)]; }
};

TimeEstimate estimate_time(const Analysis& analysis, const Target& target);

}  // namespace strop
