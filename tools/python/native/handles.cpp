#include "tools/python/native/handles.h"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <bit>

#include "api/bindings.h"
#include "tools/python/native/gil.h"
#include "tools/python/native/tensors.h"

namespace strop::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;
using namespace dsl;
using detail::Library;
using detail::Winners;

using Text = const std::string&;
using Shape = std::vector<int64_t>;
using WithoutGil = nb::call_guard<Unlocked>;

// Python names the values of these enumerations by strings.
constexpr std::array kTypeKinds{"bool", "int", "uint", "float", "bfloat"};
constexpr std::array kParameterKinds{"input", "scalar", "output", "inout"};
constexpr std::array kCodeForms{"loops", "llvm", "asm", "cuda", "ptx", "opencl"};

template <typename Enum, size_t kCount>
Enum value_named(const std::array<const char*, kCount>& names, Text name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  std::string choices;
  for (const char* each : names) choices += std::string(choices.empty() ? "" : ", ") + each;
  throw Error("`" + name + "` is not one of " + choices, Where::current());
}

const char* kind_name(Type type) { return kTypeKinds.at(static_cast<size_t>(type.kind())); }

void bind_type(nb::module_& module) {
  const auto fields = [](Type type) {
    return nb::make_tuple(kind_name(type), type.bits(), type.fraction());
  };
  const auto name = [](Type type) { return to_string(type); };
  nb::class_<Type>(module, "Type", "The type of one element.")
      .def(
          "__init__",
          [](Type* self, Text kind, int bits, int fraction) {
            new (self) Type(value_named<Type::Kind>(kTypeKinds, kind), bits, fraction);
          },
          "kind"_a, "bits"_a, "fraction"_a = 0)
      .def_prop_ro("kind", kind_name)
      .def_prop_ro("bits", &Type::bits)
      .def_prop_ro("fraction", &Type::fraction)
      .def_prop_ro("bytes", &Type::bytes)
      .def_prop_ro("_storage", [](Type type) { return to_string(storage_of(type)); })
      .def(
          "__eq__", [](Type left, Type right) { return left == right; }, nb::is_operator())
      .def("__hash__", [fields](Type type) { return nb::hash(fields(type)); })
      .def("__reduce__",
           [fields](Type type) { return nb::make_tuple(nb::type<Type>(), fields(type)); })
      .def("__repr__", name);
  module.def("numpy_type", detail::numpy_type);
  module.def("can_convert", detail::can_convert);
}

std::tuple<Function, std::vector<std::string>> def_with_warnings(const Notation& notation,
                                                                 Text name) {
  return {notation.function(name), notation.warnings(name)};
}

void bind_function(nb::module_& module) {
  const auto parameters = [](const Function& function) {
    nb::list all;
    for (const auto& [name, kind, type, shape] : function.parameters()) {
      all.append(nb::make_tuple(name, kParameterKinds.at(static_cast<size_t>(kind)),
                                nb::cast(type, nb::rv_policy::copy), shape));
    }
    return all;
  };
  const auto infer = [](const Function& function, std::map<std::string, Shape> shapes,
                        Sizes sizes) {
    const Shapes all = function.infer({std::move(sizes), std::move(shapes)});
    return nb::make_tuple(all.sizes, all.parameters);
  };
  nb::class_<Function>(module, "Function")
      .def_static("parse",
                  [](Text text, Text name, const Defines& defines) {
                    return def_with_warnings(Notation(text, defines), name);
                  })
      .def_static("read",
                  [](Text path, Text name, const Defines& defines) {
                    return def_with_warnings(Notation::read(path, defines), name);
                  })
      .def_static("op", [](Text name, const Defines& defines) { return op(name, defines); })
      .def_prop_ro("name", &Function::name)
      .def_prop_ro("sizes", &Function::sizes)
      .def_prop_ro("parameters", parameters)
      .def("infer", infer)
      .def("renamed", [](const Function& function, Text name) { return function.renamed(name); })
      .def("__getstate__", detail::to_text)
      .def("__setstate__",
           [](Function* self, Text text) { new (self) Function(detail::function_from_text(text)); })
      .def("__str__", [](const Function& function) { return to_string(function); });
}

void bind_target(nb::module_& module) {
  nb::class_<Target>(module, "Target")
      .def("__init__",
           [](Target* self, Text name, int threads) { new (self) Target(name, threads); })
      .def_prop_ro("name", &Target::name)
      .def_prop_ro("threads", &Target::threads)
      .def_prop_ro("is_gpu", &Target::is_gpu)
      .def_prop_ro("ordinal", detail::ordinal_of)
      .def_prop_ro("stream",
                   [](const Target& target) { return std::bit_cast<uintptr_t>(target.stream()); })
      .def("synchronize", [](const Target& target) { target.synchronize(); }, WithoutGil());
}

void bind_schedule(nb::module_& module) {
  using F = const Function&;
  using T = const Target&;
  using S = const Sizes&;
  using State = std::tuple<Function, std::string, Sizes>;
  nb::class_<Schedule>(module, "Schedule")
      .def_static("naive", [](F f, S sizes) { return Schedule::naive(f, sizes); })
      .def_static("default_for",
                  [](F f, T target, S sizes) { return Schedule::default_for(f, target, sizes); })
      .def_static("random", [](F f, uint64_t seed, T target,
                               S sizes) { return Schedule::random(f, seed, target, sizes); })
      .def_static("parse", [](F f, Text text, S sizes) { return Schedule::parse(f, text, sizes); })
      .def_prop_ro("function", &Schedule::function, nb::rv_policy::copy)
      .def_prop_ro("sizes", &Schedule::sizes)
      .def("with_constants",
           [](const Schedule& schedule, const std::vector<std::string>& inputs) {
             return schedule.with_constants({inputs.begin(), inputs.end()});
           })
      .def("__getstate__",
           [](const Schedule& schedule) {
             return State{schedule.function(), to_string(schedule), schedule.sizes()};
           })
      .def("__setstate__",
           [](Schedule* self, const State& state) {
             const auto& [function, steps, sizes] = state;
             new (self) Schedule(Schedule::parse(function, steps, sizes));
           })
      .def("__str__", [](const Schedule& schedule) { return to_string(schedule); });

  nb::class_<Winners>(module, "Winners")
      .def("__init__",
           [](Winners* self, F f, T target, Text database,
              const std::vector<std::string>& constants) {
             const Unlocked unlocked;
             new (self) Winners(f, target, database, {constants.begin(), constants.end()});
           })
      .def_prop_ro("notes", &Winners::notes)
      .def("trial", &Winners::trial)
      .def(
          "schedule", [](const Winners& all, S sizes) { return all.schedule(sizes); }, WithoutGil())
      .def(
          "open_schedule", [](const Winners& all, S sizes) { return all.open_schedule(sizes); },
          WithoutGil());
}

void bind_buffers(nb::module_& module) {
  module.def("passes_as_it_is", [](nb::handle tensor) { return TensorView().look_at(tensor); });
  using State = std::tuple<Type, Shape, nb::bytes>;
  nb::class_<Buffer>(module, "Buffer")
      .def("__init__",
           [](Buffer* self, Type type, const Shape& shape) { new (self) Buffer(type, shape); })
      .def_static("of", [](nb::handle array, Type type) { return copy_to_buffer(array, type); })
      .def_prop_ro("type", &Buffer::type)
      .def_prop_ro("shape",
                   [](const Buffer& buffer) { return nb::tuple(nb::cast(buffer.shape())); })
      .def("cast", [](const Buffer& buffer, Type type,
                      Text name) { return detail::convert_values(buffer, type, name); })
      .def("copy_to", copy_from_buffer)
      .def("__getstate__",
           [](const Buffer& buffer) {
             return State{buffer.type(), buffer.shape(),
                          nb::bytes(buffer.data(), buffer.size_bytes())};
           })
      .def("__setstate__", [](Buffer* self, const State& state) {
        const auto& [type, shape, bytes] = state;
        Buffer buffer(type, shape);
        if (bytes.size() != buffer.size_bytes()) throw nb::value_error("the pickle is damaged");
        std::copy_n(bytes.c_str(), bytes.size(), static_cast<char*>(buffer.mutable_data()));
        new (self) Buffer(buffer);
      });

  using Self = const DeviceBuffer&;
  nb::class_<DeviceBuffer>(module, "DeviceBuffer")
      .def("__init__", [](DeviceBuffer* self, const Target& target, Type type,
                          const Shape& shape) { new (self) DeviceBuffer(target, type, shape); })
      .def_prop_ro("dtype", &DeviceBuffer::type)
      .def_prop_ro("shape", [](Self buffer) { return nb::tuple(nb::cast(buffer.shape())); })
      .def_prop_ro("handle", [](Self buffer) { return std::bit_cast<uintptr_t>(buffer.handle()); })
      .def(
          "_write", [](Self buffer, const Buffer& source) { buffer.copy_from(source); },
          WithoutGil())
      .def("_read", [](Self buffer) { return buffer.to_host(); }, WithoutGil());
}

void call_packed(const Kernel& kernel, const std::vector<uintptr_t>& addresses, const Shape& sizes,
                 uintptr_t stream) {
  std::vector<void*> pointers;
  pointers.reserve(addresses.size());
  for (const uintptr_t address : addresses) pointers.push_back(std::bit_cast<void*>(address));
  kernel.call_packed(pointers, sizes, std::bit_cast<void*>(stream));
}

Kernel bind_inputs(const Kernel& kernel, const nb::dict& values) {
  std::map<std::string, Argument> inputs;
  for (const auto [name, value] : values) {
    inputs.emplace(nb::cast<std::string>(name), to_argument(value));
  }
  const Unlocked unlocked;
  return kernel.bind(inputs);
}

void export_entries(const nb::list& given, const Target& target, Text directory, Text name) {
  std::vector<std::variant<Winners, Schedule>> entries;
  for (const nb::handle entry : given) {
    if (nb::isinstance<Winners>(entry)) {
      entries.emplace_back(nb::cast<Winners>(entry));
    } else {
      entries.emplace_back(nb::cast<Schedule>(entry));
    }
  }
  const Unlocked unlocked;
  detail::export_library(entries, target, directory, name);
}

void bind_code(nb::module_& module) {
  const auto source = [](const Kernel& kernel, Text form) {
    return kernel.source(value_named<Code>(kCodeForms, form));
  };
  nb::class_<Kernel>(module, "Kernel")
      .def("__init__",
           [](Kernel* self, const Schedule& schedule, const Target& target) {
             const Unlocked unlocked;
             new (self) Kernel(schedule, target);
           })
      .def("bind", bind_inputs)
      .def("call_packed", call_packed, WithoutGil())
      .def("source", source, WithoutGil());

  nb::class_<Library>(module, "Library")
      .def("__init__", [](Library* self, Text directory) { new (self) Library(directory); })
      .def_prop_ro("name", &Library::name)
      .def_prop_ro("functions", &Library::functions)
      .def("kernel", [](const Library& library, Text name,
                        const Target& target) { return library.kernel(name, target); })
      .def("set_threads", &Library::set_threads);
  module.def("export_library", export_entries);
}

}  // namespace

void bind_handles(nb::module_& module) {
  bind_type(module);
  bind_function(module);
  bind_target(module);
  bind_schedule(module);
  bind_buffers(module);
  bind_code(module);
}

}  // namespace strop::python
