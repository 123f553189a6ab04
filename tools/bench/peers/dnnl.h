// oneDNN 3, through its C interface. The numbers here are part of the ABI of libdnnl.so.3.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/support/error.h"
#include "measure/vendor/shared_library.h"
#include "tools/bench/contender.h"

namespace strop::bench {

/// One after the other. Empty if any is.
Call in_sequence(std::vector<Call> calls);

class Dnnl {
 public:
  /// oneDNN's objects are all opaque.
  using Handle = std::shared_ptr<void>;

  enum class Role : int {
    Source = 1,
    SecondSource = 2,
    Destination = 17,
    Weights = 33,
    Bias = 41,
    Scale = 51,
    Shift = 52,
    Scratchpad = 80,
  };
  enum class Activation : int { Relu = 0x20, Linear = 0x26, Gelu = 0x31 };
  enum class Format : int { Any = 1, Nchw = 5, Nhwc = 0x16, Blocked16 = 0x4e, Blocked8 = 0x66 };

  static constexpr int kForwardInference = 96;

  /// A tensor of the caller's, and what a primitive uses it for.
  struct Operand {
    Role role;
    Handle layout;
    float* data = nullptr;
    bool constant = false;
  };

  /// Throws Error if the library is not there.
  Dnnl();

  const SharedLibrary& library() const { return library_; }

  Handle strided(const Shape& shape, const Shape& strides) const;
  Handle row_major(const Shape& shape) const;
  Handle formatted(const Shape& shape, Format format) const;

  /// Has a primitive end with the activation, whose one parameter is `alpha`.
  Handle attributes(std::optional<Activation> activation = {}, float alpha = 0) const;

  /// Calls `dnnl_OPERATION_primitive_desc_create`. Null if oneDNN has only its reference code.
  template <typename... Arguments>
  Handle describe(const std::string& operation, Arguments... arguments) const {
    return unless_reference(create("primitive_desc", operation + "_primitive_desc_create",
                                   engine_.get(), arguments...));
  }

  /// Makes the primitive. Where it wants an operand in another layout, each call also
  /// reorders, unless the operand is constant.
  Call prepare(const Handle& description, const std::vector<Operand>& operands) const;

  // These two may work in place. The second operand of a sum is broadcast.
  Call softmax(const Shape& shape, float* in, float* out) const;
  Call add(const Shape& shape, float* a, const Shape& b_shape, float* b, float* out,
           std::optional<Activation> activation = {}) const;

  /// Deals the calls out in turn to the threads of oneDNN's OpenMP runtime. Empty if any is.
  Call in_parallel(std::vector<Call> calls, int threads) const;

 private:
  /// Calls `dnnl_FUNCTION`, which makes an object that `dnnl_KIND_destroy` frees. Null if oneDNN
  /// does not implement it.
  template <typename... Arguments>
  Handle create(const std::string& kind, const std::string& function,
                Arguments... arguments) const {
    constexpr int kUnimplemented = 3;
    void* handle = nullptr;
    const int status =
        library_.function<int(void**, Arguments...)>("dnnl_" + function)(&handle, arguments...);
    if (status == kUnimplemented) return nullptr;
    if (status != 0) throw Error("dnnl_{} returned {}", function, status);
    return {handle, library_.function<int(void*)>("dnnl_" + kind + "_destroy")};
  }

  struct Argument {
    Role role;
    Handle memory;
  };

  Handle unless_reference(Handle description) const;
  const void* wanted_layout(const Handle& description, Role role) const;
  Handle memory(const void* layout, void* data) const;
  Handle own_memory(const void* layout) const;
  Call reorder(const void* from_layout, const Handle& from, const void* to_layout,
               const Handle& to) const;
  Call execution(const Handle& description, std::vector<Argument> arguments) const;

  SharedLibrary library_;
  Handle engine_;
};

}  // namespace strop::bench
