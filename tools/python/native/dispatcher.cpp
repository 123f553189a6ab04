#include "tools/python/native/dispatcher.h"

#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <unordered_map>

#include "tools/python/native/errors.h"
#include "tools/python/native/gil.h"
#include "tools/python/native/openmp_pool.h"
#include "tools/python/native/tensors.h"

namespace strop::python {
namespace {

namespace nb = nanobind;

using dsl::detail::ShapedCall;
using Kind = dsl::Parameter::Kind;
using Origin = TensorView::Origin;
using Objects = std::span<PyObject* const>;

/// A plan is small, as its code is shared, but a server may meet shapes without end.
constexpr size_t kMostPlans = 4096;

/// What a call needs, for one set of shapes and devices.
struct Plan {
  dsl::Kernel kernel;
  dsl::Target target;
  std::vector<nb::object> allocators;  ///< One for each output that is not given.

  /// Made by the first call, which the API checks in full. Its key has the allocated outputs too,
  /// as a tensor's subclass could allocate anything.
  std::shared_ptr<const ShapedCall> call;
  std::string call_key;
};

struct Request {
  Objects inputs;
  Objects outputs;  ///< Empty to have them allocated.
  dsl::Sizes sizes;
};

/// One argument of a call.
struct Operand {
  nb::object object;
  TensorView view;
  std::optional<dsl::Argument> number;
};

Objects items_of(nb::handle tuple) {
  return {PySequence_Fast_ITEMS(tuple.ptr()), static_cast<size_t>(PyTuple_GET_SIZE(tuple.ptr()))};
}

bool is_written(const dsl::Parameter& parameter) {
  return parameter.kind == Kind::Output || parameter.kind == Kind::InOut;
}

bool take(Operand& operand, nb::object object, const dsl::Parameter& parameter,
          bool fresh = false) {
  operand.object = std::move(object);
  if (parameter.shape.empty() && !is_written(parameter)) {
    operand.number = to_number(operand.object);
    if (operand.number || parameter.kind == Kind::Scalar) return operand.number.has_value();
  }
  return operand.view.look_at(operand.object, fresh) &&
         operand.view.suits(parameter.type, is_written(parameter));
}

void append(std::string& key, std::span<const int64_t> words) {
  key.append(reinterpret_cast<const char*>(words.data()), words.size_bytes());
}

void append(std::string& key, const TensorView& view) {
  append(key, std::array<int64_t, 3>{static_cast<int64_t>(view.origin()), view.device(),
                                     std::ssize(view.shape())});
  append(key, view.shape());
}

/// Equal for the calls that one plan serves.
std::string key_of(std::span<const Operand> operands, const dsl::Sizes& sizes) {
  std::string key;
  key.reserve(256);
  for (const Operand& operand : operands) append(key, operand.view);
  for (const auto& [name, value] : sizes) {
    append(key, std::array<int64_t, 2>{std::ssize(name), value});
    key += name;
  }
  return key;
}

class Dispatcher {
 public:
  Dispatcher(const dsl::Function& function, const std::vector<std::string>& bound) {
    for (dsl::Parameter& parameter : function.parameters()) {
      if (std::ranges::count(bound, parameter.name) > 0) continue;
      ++(parameter.kind == Kind::Output ? output_count_ : input_count_);
      parameters_.push_back(std::move(parameter));
    }
  }

  /// Null if it cannot take the arguments as they are. Nothing has run then, and `refused` is the
  /// parameter at fault, if there is one.
  nb::object call(nb::handle self, const Request& request, const dsl::Parameter*& refused) {
    const bool allocates = request.outputs.empty();
    if (request.inputs.size() != input_count_) return {};
    if (!allocates && request.outputs.size() != output_count_) return {};

    std::vector<Operand> operands(parameters_.size());
    for (size_t i = 0, input = 0, output = 0; i < operands.size(); ++i) {
      refused = &parameters_[i];
      const bool is_output = refused->kind == Kind::Output;
      if (is_output && allocates) continue;
      PyObject* const object = is_output ? request.outputs[output++] : request.inputs[input++];
      if (!take(operands[i], nb::borrow(object), *refused)) return {};
    }
    std::string key = key_of(operands, request.sizes);
    const std::shared_ptr<Plan> plan = find_plan(self, key, operands, request.sizes);
    if (!plan) return {};
    for (size_t i = 0, output = 0; allocates && i < operands.size(); ++i) {
      refused = &parameters_[i];
      if (refused->kind != Kind::Output) continue;
      if (!take(operands[i], call_python(plan->allocators.at(output++)), *refused, true)) return {};
      append(key, operands[i].view);
    }
    if (!plan->call || key != plan->call_key) {
      plan->call = check_in_full(*plan, operands, request.sizes);
      plan->call_key = key;
    }
    run(*plan, operands, request);
    return results(operands);
  }

  void forget() {
    // Releasing an allocator can run any Python code, which must find the table whole.
    const auto old = std::exchange(plans_, {});
  }

 private:
  /// Null if the outputs would need converting.
  std::shared_ptr<Plan> find_plan(nb::handle self, const std::string& key,
                                  std::span<const Operand> operands, const dsl::Sizes& sizes) {
    if (const auto found = plans_.find(key); found != plans_.end()) return found->second;

    const nb::dict arguments;
    for (size_t i = 0; i < operands.size(); ++i) {
      if (operands[i].object) arguments[parameters_[i].name.c_str()] = operands[i].object;
      if (operands[i].view.origin() == Origin::TorchCpu) adopt_openmp_pool();
    }
    const nb::object parts = call_python(self.attr("_prepare"), arguments, nb::cast(sizes));
    std::shared_ptr<Plan> plan;
    if (!parts.is_none()) {
      plan = std::make_shared<Plan>(Plan{nb::cast<dsl::Kernel>(parts[0]),
                                         nb::cast<dsl::Target>(parts[1]),
                                         nb::cast<std::vector<nb::object>>(parts[2])});
    }
    if (plans_.size() >= kMostPlans) forget();
    plans_.emplace(key, plan);
    return plan;
  }

  std::shared_ptr<const ShapedCall> check_in_full(const Plan& plan,
                                                  std::span<const Operand> operands,
                                                  const dsl::Sizes& sizes) const {
    std::vector<dsl::Argument> arguments;
    arguments.reserve(operands.size());
    for (size_t i = 0; i < operands.size(); ++i) {
      const auto& [object, view, number] = operands[i];
      arguments.push_back(number ? *number : view.to_argument(parameters_[i].type, plan.target));
    }
    return std::make_shared<ShapedCall>(dsl::detail::fix_shapes(plan.kernel, arguments, sizes));
  }

  void run(const Plan& plan, std::span<const Operand> operands, const Request& request) const {
    // Another thread may replace the plan's as soon as any Python code runs.
    const std::shared_ptr<const ShapedCall> call = plan.call;
    std::vector<dsl::detail::Slot> slots;
    slots.reserve(operands.size());
    void* stream = nullptr;
    for (size_t i = 0; i < operands.size(); ++i) {
      const auto& [object, view, number] = operands[i];
      const dsl::Parameter& parameter = parameters_[i];
      if (stream == nullptr && view.origin() == Origin::TorchCuda) stream = view.current_stream();
      const bool is_fresh = parameter.kind == Kind::Output && request.outputs.empty();
      if (is_written(parameter) && !is_fresh) view.mark_written();
      slots.push_back(number ? *number : view.to_slot());
    }
    const Unlocked unlocked;
    (*call)(slots, stream);
  }

  nb::object results(std::span<const Operand> operands) const {
    const auto count = std::ranges::count_if(parameters_, is_written);
    if (count == 0) return nb::none();
    if (count == 1) {
      return operands[std::ranges::find_if(parameters_, is_written) - parameters_.begin()].object;
    }
    nb::list all;
    for (size_t i = 0; i < operands.size(); ++i) {
      if (is_written(parameters_[i])) all.append(operands[i].object);
    }
    return nb::tuple(all);
  }

  std::vector<dsl::Parameter> parameters_;  ///< Without the bound ones.
  size_t input_count_ = 0;
  size_t output_count_ = 0;
  std::unordered_map<std::string, std::shared_ptr<Plan>> plans_;
};

/// False for any keyword but a well-formed `out` or `sizes`. `out` keeps the object that the
/// request may point to.
bool read_keywords(nb::handle keywords, PyObject*& out, Request& request) {
  PyObject* name = nullptr;
  PyObject* value = nullptr;
  for (Py_ssize_t position = 0; PyDict_Next(keywords.ptr(), &position, &name, &value) != 0;) {
    if (PyUnicode_CompareWithASCIIString(name, "out") == 0) {
      out = value;
      if (out == Py_None) continue;
      request.outputs = PyTuple_Check(out) ? items_of(out) : Objects(&out, 1);
      if (request.outputs.empty()) return false;
    } else if (PyUnicode_CompareWithASCIIString(name, "sizes") != 0 ||
               (value != Py_None && !nb::try_cast(nb::handle(value), request.sizes, false))) {
      return false;
    }
  }
  return true;
}

nb::object dispatch(nb::handle self, nb::handle inputs, nb::handle keywords) {
  Request request{.inputs = items_of(inputs)};
  PyObject* out = nullptr;
  if (nb::inst_ready(self) && (!keywords.is_valid() || read_keywords(keywords, out, request))) {
    const dsl::Parameter* refused = nullptr;
    if (nb::object result = nb::inst_ptr<Dispatcher>(self)->call(self, request, refused)) {
      return result;
    }
  }
  return call_python(self.attr("_call_staged"), inputs,
                     keywords.is_valid() ? nb::borrow(keywords) : nb::dict());
}

/// A slot of its own spares each call the look-up and the binding of a `__call__` method.
PyObject* call_slot(PyObject* self, PyObject* inputs, PyObject* keywords) noexcept {
  try {
    return dispatch(self, inputs, keywords).release().ptr();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const dsl::Error& error) {
    set_python_error(error);
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

void call_direct(nb::handle self, const nb::tuple& inputs, const nb::tuple& outputs,
                 dsl::Sizes sizes) {
  const Request request{items_of(inputs), items_of(outputs), std::move(sizes)};
  const dsl::Parameter* refused = nullptr;
  if (nb::cast<Dispatcher&>(self).call(self, request, refused)) return;
  throw dsl::Error("`" + (refused != nullptr ? refused->name : "an argument") +
                       "` has no dense memory of its own that DLPack can describe",
                   dsl::Where::current());
}

}  // namespace

void bind_dispatcher(nb::module_& module) {
  static const std::array<PyType_Slot, 2> kSlots{
      {{Py_tp_call, reinterpret_cast<void*>(call_slot)}, {0, nullptr}}};
  nb::class_<Dispatcher>(module, "Dispatcher", nb::type_slots(kSlots.data()))
      .def(nb::init<const dsl::Function&, const std::vector<std::string>&>())
      .def("_call_direct", call_direct)
      .def("_forget_plans", &Dispatcher::forget);
}

}  // namespace strop::python
