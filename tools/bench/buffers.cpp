#include "tools/bench/buffers.h"

#include <algorithm>
#include <new>
#include <random>

#include "core/support/integers.h"

namespace strop::bench {
namespace {

std::vector<int64_t> input_sizes(const Case& item) {
  if (item.is_matmul()) return {item.rows * item.depth, item.depth * item.columns};
  if (item.operation != Operation::Layernorm) return {item.rows * item.columns};
  return {item.rows * item.columns, item.columns, item.columns};
}

}  // namespace

Buffers::Buffers(const Case& item)
    : output_size_(item.rows * item.columns), output_(random_floats(output_size_)) {
  for (const int64_t size : input_sizes(item)) inputs_.push_back(random_floats(size));
}

Buffers::Memory Buffers::random_floats(size_t count) {
  Memory memory(static_cast<float*>(std::aligned_alloc(64, round_up(count * sizeof(float), 64))),
                std::free);
  if (!memory) throw std::bad_alloc();
  // Seeding by the address keeps two tensors of one size from being equal.
  std::minstd_rand random(reinterpret_cast<uintptr_t>(memory.get()));
  std::uniform_real_distribution<float> value(-0.75F, 1.0F);
  std::generate_n(memory.get(), count, [&] { return value(random); });
  return memory;
}

}  // namespace strop::bench
