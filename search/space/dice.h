#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>
#include <utility>
#include <vector>

namespace strop {

/// Random choices that a seed fixes with any standard library, which <random>'s distributions and
/// std::shuffle do not promise.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  /// One of 0, 1, ..., count - 1.
  size_t below(size_t count) { return engine_() % count; }

  /// Both ends are included.
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }

  bool percent(size_t chance) { return below(100) < chance; }

  /// `items` must not be empty.
  template <typename Items>
  auto pick(const Items& items) {
    return *std::next(std::begin(items), static_cast<ptrdiff_t>(below(std::size(items))));
  }

  template <typename Item>
  Item pick(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

  template <typename Item>
  void shuffle(std::vector<Item>& items) {
    for (size_t count = items.size(); count > 1; --count) {
      std::swap(items[count - 1], items[below(count)]);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace strop
