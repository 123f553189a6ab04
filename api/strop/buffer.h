#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "strop/error.h"
#include "strop/type.h"

namespace strop::dsl {

/// A dense row-major tensor in host memory, which it owns or views. An empty shape has one element.
/// It is a handle: copies share the elements, and `clone` makes new ones.
class Buffer {
 public:
  /// Filled with zeros.
  Buffer(Type type, std::vector<int64_t> shape, Where where = Where::current());

  /// A copy of the values, with their own type.
  template <Element T>
  Buffer(const std::vector<T>& values, std::vector<int64_t> shape, Where where = Where::current())
      : Buffer(type_of<T>(), std::move(shape), where) {
    expect_size(values.size(), where);
    std::copy(values.begin(), values.end(), elements<T>().begin());
  }
  template <Element T>
  explicit Buffer(const std::vector<T>& values)
      : Buffer(values, {static_cast<int64_t>(values.size())}) {}

  /// The values cast to `type`, by the rules of a kernel's casts.
  static Buffer from_float64(Type type, const std::vector<double>& values,
                             std::vector<int64_t> shape, Where where = Where::current());
  static Buffer from_int64(Type type, const std::vector<int64_t>& values,
                           std::vector<int64_t> shape, Where where = Where::current());

  /// Zeros, with the type and the shape of `other`.
  static Buffer like(const Buffer& other, Where where = Where::current());

  /// The caller's memory, which must outlive the view. A view of const memory is never written.
  static Buffer view(Type type, void* data, std::vector<int64_t> shape,
                     Where where = Where::current());
  static Buffer view(Type type, const void* data, std::vector<int64_t> shape,
                     Where where = Where::current());
  template <Element T>
  static Buffer view(T* data, std::vector<int64_t> shape, Where where = Where::current()) {
    return view(type_of<T>(), data, std::move(shape), where);
  }

  // There is no move, so that a handle is never empty.
  Buffer(const Buffer&) = default;
  Buffer& operator=(const Buffer&) = default;

  Buffer clone(Where where = Where::current()) const;

  Type type() const;
  const std::vector<int64_t>& shape() const;
  int64_t size() const;  ///< In elements.
  size_t size_bytes() const;
  bool is_read_only() const;  ///< Whether it views const memory.

  const void* data() const;
  /// Throws Error if the buffer is read-only.
  void* mutable_data(Where where = Where::current()) const;

  /// The elements in place. Throws Error unless `T`, which may be const, is the buffer's own type.
  template <Element T>
  std::span<T> elements(Where where = Where::current()) const {
    expect_type(type_of<T>(), where);
    if constexpr (std::is_const_v<T>) {
      return {static_cast<T*>(data()), static_cast<size_t>(size())};
    } else {
      return {static_cast<T*>(mutable_data(where)), static_cast<size_t>(size())};
    }
  }

  /// The elements in row-major order, cast by the rules of a kernel's casts.
  std::vector<double> to_float64() const;
  std::vector<int64_t> to_int64() const;

 private:
  struct Impl;
  explicit Buffer(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

  void expect_size(size_t count, Where where) const;
  void expect_type(Type type, Where where) const;

  std::shared_ptr<const Impl> impl_;
};

}  // namespace strop::dsl
