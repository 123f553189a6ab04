#pragma once

#include <nanobind/nanobind.h>

#include "strop/error.h"

namespace strop::python {

/// Adds `Error`, which every `dsl::Error` becomes.
void bind_errors(nanobind::module_& module);

/// Sets Python's current exception, for code that nanobind does not wrap.
void set_python_error(const dsl::Error& error);

}  // namespace strop::python
