#include "search/space/gpu_budget.h"

#include <algorithm>
#include <bit>

#include "core/support/integers.h"

namespace strop {
namespace {

constexpr int64_t kMostRegisters = 255;
constexpr int64_t kAddressRegisters = 40;

/// A multiprocessor holds only so many blocks, so smaller ones leave it idle.
constexpr int64_t kFewestThreads = 2 * kWarp;

/// A warp for each of a multiprocessor's schedulers.
constexpr int64_t kFewestResidentThreads = 4 * kWarp;

int64_t bit_ceil(int64_t value) {
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::max<int64_t>(value, 1))));
}

}  // namespace

bool fits(const Gpu& gpu, const BlockUse& use) {
  if (use.threads > gpu.most_threads || use.shared_bytes > gpu.shared_bytes) return false;
  const int64_t registers = use.registers + kAddressRegisters;
  if (gpu.is_processor) return registers <= 2 * kMostRegisters;  // Its registers are vectors.
  const int64_t threads = std::max(round_up(use.threads, kWarp), kFewestThreads);
  const int64_t blocks = std::min(gpu.registers / (threads * registers),
                                  gpu.shared_bytes / std::max<int64_t>(use.shared_bytes, 1));
  return registers <= kMostRegisters && blocks * threads >= kFewestResidentThreads;
}

int64_t result_registers(const StageDraft& stage) {
  int64_t registers = 0;
  for (const TensorId result : stage.stage().results) {
    registers += ceil_div(stage.program().tensor(result).type.bytes(), 4);
  }
  return registers;
}

int64_t merge_bytes(const StageDraft& stage, int64_t threads) {
  return stage.stage().reduction ? 4 * result_registers(stage) * threads : 0;
}

int64_t blocks_to_fill(const Gpu& gpu) { return std::max(gpu.multiprocessors, 2); }

std::vector<int64_t> powers_of_two(int64_t low, int64_t high) {
  std::vector<int64_t> powers{bit_ceil(std::min(low, high))};
  while (powers.back() < high) powers.push_back(2 * powers.back());
  return powers;
}

std::vector<int64_t> thread_options(const Gpu& gpu, int dimension, int64_t wanted, int64_t beside) {
  const int64_t most = std::min(gpu.most_block.at(dimension), gpu.most_threads / beside);
  const int64_t fewest = gpu.is_processor ? 1 : kFewestThreads / beside;
  return capped(powers_of_two(fewest, std::min(wanted, most)), most);
}

void choose_fitting(const StageDraft& stage, std::string_view question, int64_t& field,
                    std::vector<int64_t> options, int64_t preferred,
                    const std::function<BlockUse()>& use) {
  const int64_t least = field;
  const int64_t smallest = std::ranges::min(options);
  const auto is_too_large = [&](int64_t option) {
    field = option;
    return !fits(*stage.target().gpu, use());
  };
  std::erase_if(options, is_too_large);
  if (options.empty()) {
    options = {smallest};
    while (options[0] > least && is_too_large(options[0]))
      options[0] = std::max(options[0] / 2, least);
  }
  field = stage.choose(question, options, preferred);
}

}  // namespace strop
