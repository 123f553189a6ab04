#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/interp/estimate.h"
#include "core/support/integers.h"

namespace strop::interp {

/// The elements of one tensor that are known. Pages appear on demand, so that sampling a large
/// tensor costs little memory.
class Memo {
 public:
  Memo() = default;
  Memo(Type type, int64_t size)
      : is_signed_(type.is_signed()),
        size_(size),
        pages_(static_cast<size_t>(ceil_div(size, kPageSize))) {}

  std::optional<Estimate> get(int64_t offset) const {
    const std::unique_ptr<Page>& page = pages_[static_cast<size_t>(offset / kPageSize)];
    if (!page) return std::nullopt;
    const Cell& cell = (*page)[static_cast<size_t>(offset % kPageSize)];
    if (cell.error == kUnknown) return std::nullopt;
    const Int128 raw = is_signed_ ? Int128{static_cast<int64_t>(cell.bits)} : Int128{cell.bits};
    return Estimate{.real = cell.real, .integer = raw, .error = cell.error};
  }

  void set(int64_t offset, const std::optional<Estimate>& value) {
    std::unique_ptr<Page>& page = pages_[static_cast<size_t>(offset / kPageSize)];
    if (!page) page = std::make_unique<Page>();
    (*page)[static_cast<size_t>(offset % kPageSize)] =
        value ? Cell{value->real, static_cast<uint64_t>(value->integer), value->error} : Cell{};
  }

  void clear() {
    for (const std::unique_ptr<Page>& page : pages_) {
      if (page) std::fill_n(page->begin(), std::min(size_, kPageSize), Cell{});
    }
  }

 private:
  static constexpr int64_t kPageSize = 64;
  static constexpr double kUnknown = -1;

  /// An Estimate in less room, as no element has over 64 bits.
  struct Cell {
    double real = 0;
    uint64_t bits = 0;
    double error = kUnknown;
  };
  using Page = std::array<Cell, kPageSize>;

  bool is_signed_ = false;
  int64_t size_ = 0;
  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace strop::interp
