#include "ui/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace strop {
namespace {

constexpr double kGiga = 1e9;

std::string three_digits(double value) {
  if (value >= 99.95) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}f}", value, value >= 9.995 ? 1 : 2);
}

}  // namespace

std::string format_seconds(double seconds) {
  double value = seconds * kGiga;
  for (const char* unit : {"ns", "µs", "ms"}) {
    if (value < 999.5) return fmt::format("{} {}", three_digits(value), unit);
    value /= 1000;
  }
  return three_digits(value) + " s";
}

std::string format_duration(double seconds) {
  const int64_t whole = std::llround(std::max(seconds, 0.0));
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

std::string format_bytes(int64_t bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB"};
  auto value = static_cast<double>(bytes);
  size_t unit = 0;
  for (; value >= 1024 && unit + 1 < kUnits.size(); ++unit) value /= 1024;
  const bool whole = value == std::floor(value);
  return fmt::format("{} {}", whole ? fmt::format("{:.0f}", value) : three_digits(value),
                     kUnits.at(unit));
}

std::string format_flops(double operations_per_second) {
  return three_digits(operations_per_second / kGiga) + " GFLOP/s";
}

std::string format_bandwidth(double bytes_per_second) {
  return three_digits(bytes_per_second / kGiga) + " GB/s";
}

bool is_compute_bound(double operations, double bytes) {
  constexpr double kOperationsPerByte = 4;  // About where a CPU's arithmetic becomes the limit.
  return operations > kOperationsPerByte * bytes;
}

std::string format_rate(double operations, double bytes, double seconds) {
  if (seconds <= 0) return "-";
  return is_compute_bound(operations, bytes) ? format_flops(operations / seconds)
                                             : format_bandwidth(bytes / seconds);
}

}  // namespace strop
