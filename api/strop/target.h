#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "strop/error.h"
#include "strop/type.h"

namespace strop::dsl {

/// What kernels are scheduled and compiled for.
class Target {
 public:
  /// `cpu` is this machine's widest instruction set, and `cpu:avx2` names one.
  /// Zero threads means one for each core that the caller may use.
  explicit Target(std::string_view name, int threads = 0, Where where = Where::current());
  Target() : Target("cpu") {}

  // There is no move, so that a handle is never empty.
  Target(const Target&) = default;
  Target& operator=(const Target&) = default;

  std::string name() const;  ///< In full, as `cpu:avx2`.
  int threads() const;

 private:
  friend struct api::Access;
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace strop::dsl
