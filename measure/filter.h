#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/interp/interpreter.h"
#include "core/ir/array.h"

namespace strop {

/// A fast first look at a whole output, which picks the elements that need the interpreter.
/// It can clear an element, and can never condemn one.
class Filter {
 public:
  Filter() = default;

  /// Interprets the whole output, and clears what is within each element's own bound.
  Filter(Interpreter& interpreter, TensorId output);

  /// Clears what is as near to `expected` as the tighter of the samples' bounds allow. Without an
  /// inexact sample, it clears only what is equal.
  Filter(Array expected, std::span<const Estimate> samples);

  int64_t size() const { return expected_.size(); }
  Estimate expected(int64_t offset) const;

  /// The first offset that it cannot clear, or `size()`.
  int64_t first_suspect(const std::byte* output) const;

  /// The same within [begin, end), or `end`.
  int64_t next_suspect(const std::byte* output, int64_t begin, int64_t end) const;

  /// Fills an output with values that are, element by element, far from the expected ones.
  void poison(std::byte* output) const;

  bool is_poison(const std::byte* output, int64_t offset) const;

 private:
  Array expected_;
  std::optional<Array> margins_;  ///< For each element. Without it, the two below serve for all.
  double absolute_ = 0;
  double relative_ = 0;
};

}  // namespace strop
