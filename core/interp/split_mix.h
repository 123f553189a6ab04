#pragma once

#include <cstdint>

namespace strop {

/// The SplitMix64 generator: a nanosecond a number, and the same numbers with every C++ library.
class SplitMix {
 public:
  explicit SplitMix(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    state_ += 0x9E37'79B9'7F4A'7C15;
    uint64_t bits = state_;
    bits = (bits ^ (bits >> 30)) * 0xBF58'476D'1CE4'E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D0'49BB'1331'11EB;
    return bits ^ (bits >> 31);
  }

  /// In [0, end).
  uint64_t below(uint64_t end) {
    return static_cast<uint64_t>((static_cast<__uint128_t>(next()) * end) >> 64);
  }

  /// In [0, 1).
  double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  uint64_t state_;
};

}  // namespace strop
