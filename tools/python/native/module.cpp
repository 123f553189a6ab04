// The extension `strop._native`. The package's Python wraps all of it; `_native.pyi` has its types.
#include <nanobind/nanobind.h>

#include "tools/python/native/dispatcher.h"
#include "tools/python/native/errors.h"
#include "tools/python/native/gil.h"
#include "tools/python/native/handles.h"
#include "tools/python/native/language.h"
#include "tools/python/native/search.h"

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  // Kernels in a user's globals may outlive the interpreter's last collection.
  nanobind::set_leak_warnings(false);
  strop::python::watch_for_exit();
  strop::python::bind_errors(module);
  strop::python::bind_handles(module);
  strop::python::bind_dispatcher(module);
  strop::python::bind_search(module);
  strop::python::bind_language(module);
}
