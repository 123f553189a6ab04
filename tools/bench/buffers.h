#pragma once

#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "tools/bench/cases.h"

namespace strop::bench {

/// A case's tensors, which all contenders share. Each starts on a cache line.
class Buffers {
 public:
  explicit Buffers(const Case& item);

  /// In the order of the kernel's signature.
  float* input(size_t position) const { return inputs_.at(position).get(); }
  std::span<float> output() const { return {output_.get(), output_size_}; }

 private:
  using Memory = std::unique_ptr<float, void (*)(void*)>;

  static Memory random_floats(size_t count);

  std::vector<Memory> inputs_;
  size_t output_size_;
  Memory output_;
};

}  // namespace strop::bench
