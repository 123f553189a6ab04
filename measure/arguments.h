#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/ir/array.h"
#include "core/ir/program.h"

namespace strop {

/// Anything that is called like a `Kernel`: with a pointer for each parameter and a value for each
/// size symbol, returning a StropStatus.
using KernelCall = std::function<int(std::span<void* const>, std::span<const int64_t>)>;

/// What the parameters that a kernel reads hold on entry, by name.
using Inputs = std::map<std::string, Array>;

/// Where buffers start.
enum class Alignment : uint8_t {
  CacheLine,  ///< On a multiple of 64 bytes.
  Element,    ///< One element past that, which is all that a caller has to promise.
};

/// The memory that a kernel is called on: a buffer for each parameter, between guard bytes.
class Arguments {
 public:
  /// `program` may have symbolic sizes. Throws InputError if the buffers cannot fit in memory.
  Arguments(const Program& program, const Sizes& sizes);
  Arguments(Arguments&&) noexcept;
  Arguments& operator=(Arguments&&) noexcept;
  ~Arguments();

  std::span<void* const> pointers() const { return pointers_; }
  std::span<const int64_t> sizes() const { return sizes_; }

  /// Copies the inputs in and writes the guards. Outputs that the kernel does not read keep what
  /// they held. `inputs` must live until the next `load`.
  void load(const Inputs& inputs, Alignment alignment = Alignment::CacheLine);

  /// Puts back what the outputs that the kernel also reads held after `load`.
  void restore();

  const Parameter& parameter(size_t position) const;

  /// The elements of the parameter at that position.
  std::span<std::byte> bytes(size_t parameter) const;

  /// The same with the guards on both sides.
  std::span<std::byte> guarded_bytes(size_t parameter) const;

  /// Describes the first damaged guard or modified input since `load`, if there is one.
  std::optional<std::string> find_stray_write() const;

 private:
  class Buffer;

  std::vector<Buffer> buffers_;
  std::vector<void*> pointers_;
  std::vector<int64_t> sizes_;
  const Inputs* loaded_ = nullptr;
};

}  // namespace strop
