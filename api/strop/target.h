#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "strop/error.h"
#include "strop/type.h"

namespace strop::dsl {

/// What kernels are scheduled and compiled for. A GPU's has a stream, which its copies share.
class Target {
 public:
  /// `cpu` is this machine's widest instruction set, and `cpu:avx2` names one. `cuda` and
  /// `opencl` are the first GPU of each, `cuda:1` another, and `cuda:sm_90` an architecture.
  /// Zero threads means one for each core that the caller may use. A GPU ignores them.
  explicit Target(std::string_view name, int threads = 0, Where where = Where::current());
  Target() : Target("cpu") {}

  /// The GPU of the caller's `CUstream` (for `cuda`, where null is the default stream) or
  /// `cl_command_queue` (for `opencl`), which must outlive all that uses the target.
  static Target on_stream(std::string_view name, void* stream, Where where = Where::current());

  // There is no move, so that a handle is never empty.
  Target(const Target&) = default;
  Target& operator=(const Target&) = default;

  std::string name() const;  ///< In full, as `cpu:avx2`.
  int threads() const;
  bool is_gpu() const;

  /// Whether this machine has it. If not, its code can be shown and exported, but not called.
  bool is_available() const;

  /// The `CUstream` or `cl_command_queue` that takes its calls and copies. Null for a CPU.
  void* stream(Where where = Where::current()) const;

  /// Waits for the work on that stream. Throws Error if any of it faulted.
  void synchronize(Where where = Where::current()) const;

 private:
  friend struct api::Access;
  struct Impl;
  explicit Target(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const Impl> impl_;
};

}  // namespace strop::dsl
