// Chooses what stands in for a GPU, for this process and its children. Drivers are loaded once, so
// call these before the first use of their API.
#pragma once

#include <cstdint>
#include <string>

#include "tests/temp_folder.h"

namespace strop {

/// The doubles of CUDA's driver and of NVRTC. `cuda:0` is an sm_80, and `cuda:1` an sm_90
/// with no memory pools.
void use_emulated_cuda();

/// NVIDIA's compiler: the one that `tools/setup` fetched, or else the machine's.
void use_real_nvrtc();

/// Each makes its device the only one, `opencl:0`.
void use_pocl();

/// Oclgrind writes the races and stray accesses that it finds to `log_path`, and carries on.
void use_oclgrind(const std::string& log_path);

/// Trouble for emulated CUDA, in this process and in the children that start while it exists.
class Mishap {
 public:
  enum Kind : uint8_t { Fault, Hang };

  explicit Mishap(Kind kind);

  /// The next launch faults its context for good, or never ends.
  void arm() const;

 private:
  Kind kind_;
  TempFolder folder_;
};

}  // namespace strop
