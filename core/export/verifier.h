// Runs a new library's self-test, with no C compiler, before an export lets anyone else call it.
#pragma once

#include <string>
#include <vector>

namespace strop {

/// A function's code that was not run, or not at one shape.
struct UncheckedCall {
  std::string call;  ///< `kernels_matmul M=128,K=768,N=768 for cpu:avx2`.
  std::string reason;
};

struct Verification {
  int right = 0;  ///< How many calls agreed with the reference.
  std::vector<UncheckedCall> unchecked;
};

/// Checks the shared library's code for each instruction set and GPU that this machine runs. Throws
/// Error, naming the call, if one is wrong, crashes or hangs.
///
/// `program` is the path of `strop`, which makes the calls in a child. If it is empty this process
/// makes them, and must have no other thread that reads the environment.
Verification verify_library(const std::string& manifest, const std::string& shared,
                            const std::string& program);

/// That child: `strop verifier MANIFEST SHARED`.
int run_verifier(const std::string& manifest, const std::string& shared);

}  // namespace strop
