#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "core/ir/function.h"
#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"

namespace strop {

/// The object code of one kernel, for `Kernel` or, if the target is a GPU, `GpuKernel` to load.
/// Throws InputError for an illegal schedule.
std::string compile_object(const Program& program, const Steps& steps, const Target& target);

/// The same for loops that are already lowered.
std::string compile_object(const Function& function, const Target& target);

/// A kernel loaded into this process. It runs on the pool that `core/runtime/runtime.h` controls.
class Kernel {
 public:
  explicit Kernel(const std::string& object);
  Kernel(Kernel&&) noexcept;
  Kernel& operator=(Kernel&&) noexcept;
  ~Kernel();

  /// Takes a pointer for each parameter and a value for each size symbol. Returns a StropStatus.
  /// Constant inputs are packed for this one call, unless `pack` has run.
  int operator()(std::span<void* const> arguments, std::span<const int64_t> sizes) const;

  /// The same on that many threads, whatever the pool is set to.
  int run_on(int threads, std::span<void* const> arguments, std::span<const int64_t> sizes) const;

  /// Packs the constant inputs, if there are any. Later calls read those values in their place, and
  /// must agree on their sizes. Returns a StropStatus.
  int pack(std::span<void* const> arguments, std::span<const int64_t> sizes);

  /// What `pack` left for the calls to read. Empty before it, and with no constant inputs.
  std::span<const std::byte> packed() const;

 private:
  struct Code;
  std::unique_ptr<Code> code_;
};

}  // namespace strop
