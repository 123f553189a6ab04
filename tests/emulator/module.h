#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "tests/emulator/machine.h"

namespace strop::emulator {

struct HostKernel {
  std::string name;
  Entry entry = nullptr;
  unsigned most_threads = 0;
  std::byte* shared_memory = nullptr;  ///< kMostSharedBytes of it.
  std::span<const std::byte> constants;
};

/// CUDA source, compiled for the host and loaded.
class Module {
 public:
  /// Throws Error, with the compiler's messages.
  explicit Module(const std::string& source);

  /// Null if there is none of that name.
  const HostKernel* find(const std::string& name) const;

 private:
  std::shared_ptr<void> library_;
  std::map<std::string, HostKernel> kernels_;
};

}  // namespace strop::emulator
