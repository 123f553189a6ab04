// Python's tensors and numbers as a kernel's arguments.
#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <optional>
#include <span>

#include "api/bindings.h"

namespace strop::python {

struct ExchangeApi;

/// The type of the arrays that hold this one's bits.
dsl::Type storage_of(dsl::Type type);

/// The memory of a tensor, which the caller keeps alive. It needs the GIL.
class TensorView {
 public:
  enum class Origin : uint8_t { None, Array, TorchCpu, TorchCuda, Buffer, DeviceBuffer };

  TensorView() = default;
  TensorView(const TensorView&) = delete;
  TensorView& operator=(const TensorView&) = delete;
  ~TensorView() { PyBuffer_Release(&held_); }

  /// Once only. False, with no exception, unless a kernel could take it with no copy: it is dense,
  /// row-major and aligned, and no gradient would be lost.
  /// A tensor that is `fresh` from an allocator is spared the questions about its history.
  bool look_at(nanobind::handle tensor, bool fresh = false);

  /// Whether it can stand for a parameter of that type.
  bool suits(dsl::Type type, bool written) const;

  Origin origin() const { return origin_; }
  intptr_t device() const { return device_; }  ///< Tells apart the devices of one origin.
  dsl::Type type() const { return type_; }
  std::span<const int64_t> shape() const { return shape_; }
  void* data() const { return data_; }

  /// `target` must be that of its device.
  dsl::Argument to_argument(dsl::Type type, const dsl::Target& target) const;
  dsl::detail::Slot to_slot() const;

  /// For a CUDA tensor: the stream on which its library is now working. It is never null.
  void* current_stream() const;

  /// Tells autograd, which may have saved the old values.
  void mark_written() const;

 private:
  bool is_handle() const { return origin_ == Origin::Buffer || origin_ == Origin::DeviceBuffer; }

  bool look_at_array();
  bool look_at_torch(bool fresh);
  bool look_at_buffer();

  template <typename Stride>
  bool is_usable(const Stride* strides, int64_t unit) const;

  nanobind::handle tensor_;
  Py_buffer held_{};
  const ExchangeApi* exchange_ = nullptr;
  Origin origin_ = Origin::None;
  intptr_t device_ = 0;
  dsl::Type type_ = dsl::Bool;
  std::span<const int64_t> shape_;  ///< The tensor's own.
  void* data_ = nullptr;
};

/// Empty unless it is a `bool`, a `float`, or an `int` within the range of one.
std::optional<dsl::Argument> to_number(nanobind::handle object);

/// Takes a number, a `Buffer` or a `DeviceBuffer`.
dsl::Argument to_argument(nanobind::handle object);

/// A copy of a dense host array. With `type`, the array holds that type's bits.
dsl::Buffer copy_to_buffer(nanobind::handle array, std::optional<dsl::Type> type = {});

/// Overwrites a dense host array of the buffer's shape and storage type.
void copy_from_buffer(const dsl::Buffer& buffer, nanobind::handle array);

}  // namespace strop::python
