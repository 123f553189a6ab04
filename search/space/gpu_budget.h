// A GPU's limits, as bounds on the options of a sketch.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "search/space/draft.h"

namespace strop {

/// The threads that issue their loads together, whether or not they can shuffle.
constexpr int64_t kWarp = 32;

/// A block of this size hides its latency, and several of them fit a multiprocessor.
constexpr int64_t kUsualThreads = 256;

/// What one block takes of a multiprocessor.
struct BlockUse {
  int64_t threads = 1;
  int64_t shared_bytes = 0;
  int64_t registers = 0;  ///< Of each thread, for data. Addresses and counters come on top.
};

/// Whether such a block can be launched, would not spill, and leaves a multiprocessor busy.
bool fits(const Gpu& gpu, const BlockUse& use);

/// The registers that hold one element of each of the stage's results.
int64_t result_registers(const StageDraft& stage);

/// The shared memory through which a block's threads merge the stage's partial results.
int64_t merge_bytes(const StageDraft& stage, int64_t threads);

/// With fewer blocks than this, part of the device idles.
int64_t blocks_to_fill(const Gpu& gpu);

/// From `low` to the first that reaches `high`. Both ends are rounded up, and `high` has the last
/// word.
std::vector<int64_t> powers_of_two(int64_t low, int64_t high);

/// The sizes to offer for a dimension of a block that has work for `wanted` threads, where the
/// other dimensions have `beside` threads.
std::vector<int64_t> thread_options(const Gpu& gpu, int dimension, int64_t wanted, int64_t beside);

/// Sets `field` to one of the options under which the plan that it belongs to still fits, or else
/// to something smaller, down to the value that it has. So a plan starts with each field at its
/// least, and earlier choices have the first claim.
void choose_fitting(const StageDraft& stage, std::string_view question, int64_t& field,
                    std::vector<int64_t> options, int64_t preferred,
                    const std::function<BlockUse()>& use);

}  // namespace strop
