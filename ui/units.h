// Quantities as people read them: three significant digits and a unit.
#pragma once

#include <cstdint>
#include <string>

#include "core/support/plural.h"

namespace strop {

/// The time of one call: `840 ns`, `12.3 µs`, `1.50 s`.
std::string format_seconds(double seconds);

/// A wait, to the second: `45s`, `2m05s`, `1h30m`.
std::string format_duration(double seconds);

/// `32 KiB`, `35.8 MiB`.
std::string format_bytes(int64_t bytes);

std::string format_flops(double operations_per_second);
std::string format_bandwidth(double bytes_per_second);

/// Whether a kernel does much arithmetic on each byte. If not, it mostly moves memory.
bool is_compute_bound(double operations, double bytes);

/// A kernel's speed in the unit that suits it: GFLOP/s or GB/s.
std::string format_rate(double operations, double bytes, double seconds);

}  // namespace strop
