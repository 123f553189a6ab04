#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "strop/buffer.h"
#include "strop/error.h"
#include "strop/target.h"
#include "strop/type.h"

namespace strop::dsl {

/// A dense row-major tensor in a GPU's memory, which it owns or views. It serves the kernels that
/// were built for its `Target` or a copy of that. It is a handle: copies share the elements.
class DeviceBuffer {
 public:
  /// Filled with zeros.
  DeviceBuffer(const Target& target, Type type, std::vector<int64_t> shape,
               Where where = Where::current());

  /// A copy of the values.
  DeviceBuffer(const Target& target, const Buffer& values, Where where = Where::current());

  /// Zeros, with the target, the type and the shape of `other`.
  static DeviceBuffer like(const DeviceBuffer& other, Where where = Where::current());

  /// The caller's device pointer or `cl_mem`, which must outlive the view.
  static DeviceBuffer view(const Target& target, Type type, void* handle,
                           std::vector<int64_t> shape, Where where = Where::current());

  // There is no move, so that a handle is never empty.
  DeviceBuffer(const DeviceBuffer&) = default;
  DeviceBuffer& operator=(const DeviceBuffer&) = default;

  const Target& target() const;
  Type type() const;
  const std::vector<int64_t>& shape() const;

  /// The device pointer or the `cl_mem`. Null if there are no elements.
  void* handle() const;

  // Each copy follows the work on the target's stream, and is over when it returns. The host's
  // buffer must have the same type and shape.
  void copy_from(const Buffer& source, Where where = Where::current()) const;
  void copy_to(const Buffer& destination, Where where = Where::current()) const;
  Buffer to_host(Where where = Where::current()) const;

 private:
  struct Impl;
  explicit DeviceBuffer(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const Impl> impl_;
};

}  // namespace strop::dsl
