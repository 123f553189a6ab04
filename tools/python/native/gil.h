// Python ends a daemon thread that asks for the GIL during its exit, by unwinding the thread's
// stack. C++ frames do not survive that, so such a thread sleeps until the process is gone.
#pragma once

#include <cxxabi.h>
#include <nanobind/nanobind.h>

namespace strop::python {

/// Releases the GIL for a scope. The process's exit waits for that scope, within limits, as it
/// would destroy the compiler's static objects under it.
class Unlocked {
 public:
  Unlocked();
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

 private:
  PyThreadState* state_;
};

/// Once, as the extension is loaded.
void watch_for_exit();

[[noreturn]] void sleep_forever();

/// For any function that may give up the GIL, as all that are written in Python do.
template <typename... Objects>
nanobind::object call_python(nanobind::handle function, const Objects&... arguments) {
  PyObject* result = nullptr;
  try {
    result = PyObject_CallFunctionObjArgs(function.ptr(), arguments.ptr()..., nullptr);
  } catch (const abi::__forced_unwind&) {
    sleep_forever();
  }
  if (result == nullptr) throw nanobind::python_error();
  return nanobind::steal(result);
}

}  // namespace strop::python
