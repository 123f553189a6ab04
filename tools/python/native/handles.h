#pragma once

#include <nanobind/nanobind.h>

namespace strop::python {

/// Adds the handles of the C++ API, much as they are: types, functions, targets, schedules,
/// buffers, kernels, winners and libraries. Whatever compiles or waits releases the GIL.
void bind_handles(nanobind::module_& module);

}  // namespace strop::python
