#pragma once

#include <nanobind/nanobind.h>

namespace strop::python {

/// Adds `Search`, which tunes on one thread without the GIL while another watches and may stop it.
void bind_search(nanobind::module_& module);

}  // namespace strop::python
