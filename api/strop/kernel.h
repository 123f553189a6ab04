#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "strop/buffer.h"
#include "strop/device_buffer.h"
#include "strop/error.h"
#include "strop/function.h"
#include "strop/schedule.h"

namespace strop::dsl {

/// A buffer, or a number for an input with no dimensions. A number takes the input's type. It may
/// be rounded to a float or fixed-point one, but is refused if it is out of range or not whole.
class Argument {
 public:
  Argument(const Buffer& buffer) : value_(buffer) {}
  Argument(const DeviceBuffer& buffer) : value_(buffer) {}

  template <Element T>
  Argument(T number) : value_(static_cast<Widest<T>>(number)) {}

 private:
  friend struct api::Access;

  template <typename T>
  using Widest = std::conditional_t<std::is_floating_point_v<T>, double,
                                    std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;

  std::variant<int64_t, uint64_t, double, Buffer, DeviceBuffer> value_;
};

/// The forms of a kernel's generated code. Every target has the first; the rest are each of one.
enum class Code : uint8_t { Loops, Llvm, Asm, Cuda, Ptx, OpenCl };

/// One compiled function of a module, which it may outlive. Any thread may call it at any time.
///
/// A call takes its sizes from the schedule and the buffers' shapes. `sizes` gives those that
/// neither settles. A bad call throws Error before anything is written. A subscript that is found
/// out of range as the kernel runs also throws, and leaves no result in the outputs.
///
/// On a GPU, a call whose tensors are all `DeviceBuffer`s only joins the target's stream. One with
/// a tensor in host memory copies it in or out, and waits.
class Kernel {
 public:
  // There is no move, so that a handle is never empty.
  Kernel(const Kernel&) = default;
  Kernel& operator=(const Kernel&) = default;

  /// Compiles one function, as a module of it alone would.
  Kernel(const Schedule& schedule, const Target& target, Where where = Where::current());

  const Function& function() const { return schedule().function(); }
  const Schedule& schedule() const;

  /// Takes an argument for each parameter. No output may overlap another argument.
  void operator()(const std::vector<Argument>& arguments, const Sizes& sizes = {},
                  Where where = Where::current()) const;

  /// The same on the caller's stream, which it only joins. No tensor may be in host memory. A null
  /// stream is the target's.
  void call_on(void* stream, const std::vector<Argument>& arguments, const Sizes& sizes = {},
               Where where = Where::current()) const;

  /// Takes an argument for each parameter that is read, allocates the rest, and returns every
  /// output in host memory, in the order of the parameters.
  std::vector<Buffer> run(const std::vector<Argument>& inputs, const Sizes& sizes = {},
                          Where where = Where::current()) const;

  /// Takes an address for each parameter, scalars included, and a value for each of
  /// `function().sizes()`. The caller vouches for the memory. On a CPU the stream must be null.
  /// On a GPU a tensor is a `DeviceBuffer::handle`, and a null stream is the target's.
  void call_packed(std::span<void* const> arguments, std::span<const int64_t> sizes,
                   void* stream = nullptr, Where where = Where::current()) const;

  /// A kernel that holds these inputs, which must not change, and whose calls leave them out.
  /// If they include the schedule's constants, those are packed now and not in each call.
  Kernel bind(const std::map<std::string, Argument>& inputs, Where where = Where::current()) const;

  /// The generated code, for people.
  std::string source(Code form, Where where = Where::current()) const;

 private:
  friend struct api::Access;
  struct Impl;
  explicit Kernel(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const Impl> impl_;
};

}  // namespace strop::dsl
