#pragma once

#include <gmock/gmock.h>
#include <strop/strop.h>

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "tests/test_target.h"

namespace strop::dsl {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

inline Function def(const std::string& text) { return Notation(text).function(); }

inline Kernel build(const Module::Entry& entry, const Target& target = test_target()) {
  const auto* bare = std::get_if<Function>(&entry);
  const Module module({bare != nullptr ? test_schedule(*bare, target) : entry}, target);
  return module.kernel(module.names().front());
}

/// Whole numbers from -4 to 4, so that sums are exact in any order.
inline Buffer small_integers(const std::vector<int64_t>& shape, unsigned seed) {
  const Buffer buffer(float32, shape);
  std::mt19937 random(seed);
  for (float& value : buffer.elements<float>()) value = static_cast<float>(random() % 9) - 4;
  return buffer;
}

inline Buffer poisoned(const std::vector<int64_t>& shape) {
  const Buffer buffer(float32, shape);
  for (float& value : buffer.elements<float>()) value = -777;
  return buffer;
}

inline std::vector<double> plain_matmul(const Buffer& a, const Buffer& b) {
  const int64_t depth = a.shape()[1];
  const int64_t columns = b.shape()[1];
  const std::vector<double> left = a.to_float64();
  const std::vector<double> right = b.to_float64();
  std::vector<double> product(a.shape()[0] * columns);
  for (int64_t i = 0; i < std::ssize(product); ++i) {
    for (int64_t k = 0; k < depth; ++k) {
      product[i] += left[(i / columns * depth) + k] * right[(k * columns) + (i % columns)];
    }
  }
  return product;
}

/// The cause of the Error that `action` throws. The error must be at a line of the caller's file,
/// `lines_above` this call.
inline std::string refusal(const std::function<void()>& action, unsigned lines_above = 0,
                           Where where = Where::current()) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_STREQ(error.where().file_name(), where.file_name()) << error.what();
    EXPECT_EQ(error.where().line(), where.line() - lines_above) << error.what();
    return error.cause();
  }
  return "nothing was thrown";
}

}  // namespace strop::dsl
