// The builder and the steps of a schedule, as the submodule `language`. The package's Python
// converts their arguments, and gives them their public form.
#pragma once

#include <nanobind/nanobind.h>

#include "strop/error.h"

namespace strop::python {

/// The innermost Python code that is running, outside the package. It walks the stack, so it is not
/// for a kernel's call.
dsl::Where caller();

/// `Type`, `Function` and `Schedule` must be bound already.
void bind_language(nanobind::module_& parent);

}  // namespace strop::python
