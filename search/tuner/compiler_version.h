// A time holds only for the code that was timed, so each trial names all that made its code. It is
// stale wherever that name would be another.
#pragma once

#include <string>

#include "core/target/target.h"
#include "db/records.h"

namespace strop {

/// `Strop 0.1.0+5f3a9c1e, LLVM 19.1.7`. A GPU has its driver in LLVM's place, and NVRTC for CUDA.
/// Throws InputError if one of those is not here.
std::string compiler_version(const Target& target);

/// Tells the stale trials of one device, which need not be here. Without it, only Strop's own
/// version can be compared.
class StaleTest {
 public:
  explicit StaleTest(const DeviceRecord& device);

  bool operator()(const TrialRecord& trial) const;

  /// As much of `compiler_version` as is known.
  const std::string& version() const { return version_; }

 private:
  std::string version_;
};

}  // namespace strop
