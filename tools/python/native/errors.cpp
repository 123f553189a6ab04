#include "tools/python/native/errors.h"

#include <string>
#include <string_view>

namespace strop::python {
namespace {

namespace nb = nanobind;

PyObject* error_class() {
  static PyObject* const kClass = PyErr_NewExceptionWithDoc(
      "strop.Error", "What Strop raises for a bad kernel, argument or option.", nullptr, nullptr);
  return kClass;
}

}  // namespace

void set_python_error(const dsl::Error& error) {
  // A place in these bindings would mean nothing to the user.
  const std::string_view file = error.where().file_name();
  const std::string text =
      file.ends_with(".cpp") || file.ends_with(".h") ? error.cause() : error.what();
  // A message may quote a file that is not text.
  const nb::object message =
      nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
  if (message.is_valid()) PyErr_SetObject(error_class(), message.ptr());
}

void bind_errors(nb::module_& module) {
  module.attr("Error") = nb::handle(error_class());
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const dsl::Error& error) {
      set_python_error(error);
    }
  });
}

}  // namespace strop::python
