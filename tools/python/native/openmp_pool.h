#pragma once

namespace strop::python {

/// From now on, kernels run their parallel loops on PyTorch's OpenMP threads. Those spin for
/// milliseconds after each of its operators, so a second pool would have to fight them for the
/// cores. Does nothing if PyTorch is not loaded or has no OpenMP, or in a forked child, where
/// OpenMP would wait for threads that are gone. The caller holds the GIL.
void adopt_openmp_pool();

}  // namespace strop::python
