// A vendor's library as a kernel for a CPU.
#pragma once

#include <functional>

#include "measure/bench.h"
#include "measure/cores.h"
#include "measure/vendor/blas.h"

namespace strop {

/// Runs, untimed, before each call.
using BeforeCall = std::function<void(const Blas::Call&)>;

/// Times those that suit the Gemm on its data, with the library's threads bound to the cores.
Blas::EntryPoint fastest_entry_point(const Blas& blas, const Gemm& gemm, const Cores& cores,
                                     const BeforeCall& before);

/// What the entry point prepares counts as packing.
LoadedKernel as_kernel(const Blas::EntryPoint& entry_point, const PlainMatmul& matmul);

}  // namespace strop
