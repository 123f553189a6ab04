#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <strop/strop.h>

#include <cmath>
#include <cstring>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "tests/test_target.h"

namespace strop::dsl {

using Extents = std::vector<int64_t>;
using Ints = std::vector<int32_t>;
using Floats = std::vector<float>;

inline constexpr Type kInt = Int(32);

inline Kernel compiled(const Schedule& schedule) {
  return Module({schedule}, test_target()).kernel(schedule.function().name());
}
inline Kernel compiled(const Function& function) { return compiled(test_schedule(function)); }

inline Buffer poisoned(Type type, const Extents& shape) {
  Buffer buffer(type, shape);
  if (buffer.size() > 0) std::memset(buffer.mutable_data(), 0x5B, buffer.size_bytes());
  return buffer;
}

template <typename T>
std::vector<T> contents(const Buffer& buffer) {
  const std::span<const T> elements = buffer.elements<const T>();
  return {elements.begin(), elements.end()};
}

/// Calls a kernel whose last parameter is its one output, which is poisoned first.
template <typename T>
std::vector<T> output(const Kernel& kernel, std::vector<Argument> arguments, const Extents& shape) {
  const Buffer result = poisoned(type_of<T>(), shape);
  arguments.emplace_back(result);
  kernel(arguments);
  return contents<T>(result);
}

template <typename T>
std::vector<T> output(const Function& function, const std::vector<Argument>& arguments,
                      const Extents& shape) {
  return output<T>(compiled(function), arguments, shape);
}

template <typename F>
auto tabulated(size_t count, F f) {
  std::vector<decltype(f(size_t{}))> values;
  for (size_t i = 0; i < count; ++i) values.push_back(f(i));
  return values;
}

inline Ints random_digits(size_t count, unsigned seed = 1) {
  std::mt19937 random(seed);
  return tabulated(count, [&](size_t) { return static_cast<int32_t>(random() % 10); });
}

template <typename T = float>
std::vector<T> random_reals(size_t count, double low, double high, unsigned seed = 1) {
  std::mt19937 random(seed);
  return tabulated(count, [&](size_t) {
    return static_cast<T>(low + ((high - low) * static_cast<double>(random()) / 0x1p32));
  });
}

/// Within 1e-5 absolute plus 1e-5 relative.
template <typename T>
void expect_close(const std::vector<T>& actual, const std::vector<double>& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == expected[i]) continue;
    ASSERT_NEAR(actual[i], expected[i], 1e-5 + (1e-5 * std::abs(expected[i]))) << "at " << i;
  }
}

/// Expects an Error that has `cause`, and that blames a place on the line of this call or, for a
/// lambda of several lines, within `lines` of it.
inline void expect_error(const std::string& cause, const std::function<void()>& code,
                         unsigned lines = 0, Where where = Where::current()) {
  const testing::ScopedTrace trace(where.file_name(), static_cast<int>(where.line()), cause);
  try {
    code();
    ADD_FAILURE() << "nothing was thrown";
  } catch (const Error& error) {
    EXPECT_THAT(error.cause(), testing::HasSubstr(cause));
    EXPECT_STREQ(error.where().file_name(), where.file_name());
    EXPECT_NEAR(error.where().line(), where.line(), lines);
    EXPECT_GT(error.where().column(), 0U);
  }
}

}  // namespace strop::dsl
