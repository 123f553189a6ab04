#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace strop::emulator {

/// What memory holds before it is written: a NaN of every float type.
constexpr std::byte kPoison{0xFF};

/// Who makes an access, and when. A launch counts phases from 1: each block starts a new one, and
/// so does each barrier.
struct Moment {
  uint32_t block_start = 0;
  uint32_t phase = 0;
  uint16_t thread = 0;
};

/// Memory that the threads of a launch have in common. It remembers who touched each byte, so a
/// race shows in whichever order the threads run.
class Region {
 public:
  enum class Scope : uint8_t { Block, Grid };

  Region(std::span<std::byte> bytes, Scope scope) : bytes_(bytes), scope_(scope) {}

  std::span<std::byte> bytes() const { return bytes_; }

  bool holds(const void* address, size_t size) const {
    return offset_of(address) < bytes_.size() && size <= bytes_.size() - offset_of(address);
  }

  size_t offset_of(const void* address) const {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(bytes_.data());
  }

  /// Throws Fault if nothing orders this access and an earlier one, of which either is a write.
  void record(const void* address, size_t size, bool writes, const Moment& now);

 private:
  struct Touch {
    uint32_t phase = 0;
    uint16_t thread = 0;
  };
  struct History {
    Touch write;
    Touch read;  ///< Of all the reads, one that races with whatever any of them would.
  };

  bool is_of_another_block(Touch touch, const Moment& now) const;
  bool races(Touch touch, const Moment& now) const;

  std::span<std::byte> bytes_;
  Scope scope_;
  std::vector<History> history_;  ///< For each byte, from the first access on.
};

}  // namespace strop::emulator
