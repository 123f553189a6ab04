#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <latch>
#include <thread>
#include <vector>

#include "core/runtime/runtime.h"

namespace strop {
namespace {

/// Scratch memory filled with one byte, so that an overlap with other memory shows.
class Marked {
 public:
  Marked(int64_t bytes, char mark)
      : data_(static_cast<char*>(strop_runtime()->acquire(bytes))), bytes_(bytes), mark_(mark) {
    std::memset(data_, mark, bytes);
  }
  Marked(const Marked&) = delete;
  ~Marked() { strop_runtime()->release(data_); }

  uintptr_t address() const { return reinterpret_cast<uintptr_t>(data_); }
  bool intact() const { return std::count(data_, data_ + bytes_, mark_) == bytes_; }

 private:
  char* data_;
  int64_t bytes_;
  char mark_;
};

bool nests_intact(int depth) {
  const Marked block(depth, static_cast<char>(depth));
  return (depth == 0 || nests_intact(depth - 1)) && block.intact();
}

TEST(Scratch, IsAlignedToACacheLine) {
  for (const int64_t bytes : {0, 1, 63, 65, 1 << 20}) EXPECT_EQ(Marked(bytes, 1).address() % 64, 0);
}

TEST(Scratch, GivesTheSameBlocksBackOnceWarm) {
  const auto addresses = [] {
    const Marked outer(100, 1);
    const Marked inner(100000, 2);
    return std::pair(outer.address(), inner.address());
  };
  const auto first = addresses();
  std::jthread([] { const Marked elsewhere(1 << 22, 3); }).join();
  EXPECT_EQ(addresses(), first);
}

TEST(Scratch, NestsDeeperThanItCaches) { EXPECT_TRUE(nests_intact(600)); }

TEST(Scratch, ReturnsNullForAnImpossibleSizeAndKeepsWorking) {
  EXPECT_EQ(strop_runtime()->acquire(-1), nullptr);
  EXPECT_EQ(strop_runtime()->acquire(INT64_MAX), nullptr);
  EXPECT_TRUE(Marked(64, 1).intact());
}

TEST(Scratch, KeepsApartMoreThreadsThanItHasShelves) {
  constexpr int kThreads = 300;
  std::latch all_holding(kThreads);
  std::atomic<int> intact = 0;
  std::vector<std::jthread> threads(kThreads);
  for (int i = 0; i < kThreads; ++i) {
    threads[i] = std::jthread([&, i] {
      const Marked block(256 + i, static_cast<char>(i));
      all_holding.arrive_and_wait();
      if (nests_intact(20) && block.intact()) ++intact;
    });
  }
  threads.clear();
  EXPECT_EQ(intact, kThreads);
}

}  // namespace
}  // namespace strop
