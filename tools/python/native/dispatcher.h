#pragma once

#include <nanobind/nanobind.h>

namespace strop::python {

/// Adds `Dispatcher`, the base of `strop.Kernel`. It makes a whole call with no Python code, if the
/// tensors need no copy and it has met their shapes before. Otherwise it asks its subclass:
/// `_prepare` for the code of new shapes, and `_call_staged` to put the arguments in order.
void bind_dispatcher(nanobind::module_& module);

}  // namespace strop::python
