#include "tools/python/native/language.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "api/front_end.h"
#include "strop/builder.h"
#include "strop/schedule.h"
#include "tools/python/native/gil.h"
#include "tools/python/native/tensors.h"

namespace strop::python {
namespace {

namespace nb = nanobind;
using dsl::Axis;
using dsl::Builder;
using dsl::Expr;
using dsl::Schedule;
using dsl::Tensor;
using dsl::Type;
using dsl::detail::Scope;
using Exprs = std::vector<Expr>;
using Name = const std::string&;
using Names = const std::vector<std::string>&;

bool is_in_package(PyFrameObject* frame) {
  const nb::object name = nb::steal(PyFrame_GetGlobals(frame)).attr("get")("__name__");
  return nb::cast<bool>(nb::str(name).attr("startswith")("strop."));
}

/// Handles keep their places for as long as they like, so each file's name is interned for good.
const char* lasting(nb::handle file) {
  // A name that was decoded from the file system may not be UTF-8.
  nb::object text = file.attr("encode")("utf-8", "backslashreplace").attr("decode")();
  const nb::str name(nb::module_::import_("sys").attr("intern")(text));
  name.inc_ref();
  return name.c_str();
}

dsl::Where place_of(PyFrameObject* frame) {
  PyCodeObject* code = PyFrame_GetCode(frame);
  const nb::object owner = nb::steal(reinterpret_cast<PyObject*>(code));
  int line = 0;
  int column = 0;
  int unused = 0;
  PyCode_Addr2Location(code, PyFrame_GetLasti(frame), &line, &column, &unused, &unused);
  return dsl::Where(lasting(code->co_filename), static_cast<uint32_t>(std::max(line, 0)),
                    static_cast<uint32_t>(std::max(column, 0) + 1));
}

dsl::Operand here(const Expr& value) { return {value, caller()}; }

/// A Python function from a list of expressions to another.
auto on_lists(nb::callable function) {
  return [function = std::move(function)](const Exprs& arguments) {
    return nb::cast<Exprs>(call_python(function, nb::cast(arguments)));
  };
}

dsl::Options options(Name name, std::optional<Type> type, Names axes = {}) {
  dsl::Options result(name, axes);
  result.type = type;
  return result;
}

/// A number, lists of them, or an array.
dsl::Values values_of(nb::handle values) {
  if (nb::isinstance<nb::list>(values)) {
    std::vector<dsl::Values> items;
    for (const nb::handle item : values) items.push_back(values_of(item));
    return items;
  }
  if (nb::isinstance<nb::float_>(values)) return nb::cast<double>(values);
  if (!nb::isinstance<nb::int_>(values)) return copy_to_buffer(values);
  if (values < nb::int_(0)) return nb::cast<int64_t>(values);
  return nb::cast<uint64_t>(values);
}

template <Expr (*kOperation)(const dsl::Operand&, const dsl::Operand&)>
Expr binary(const Expr& a, const Expr& b) {
  const dsl::Where where = caller();
  return kOperation({a, where}, {b, where});
}

const char* kind_of(const Expr& expr) {
  constexpr std::array kNames{"constant", "variable", "read", "call", "reduction"};
  return kNames.at(static_cast<size_t>(expr.kind(caller())));
}

void bind_expressions(nb::module_& m) {
  nb::class_<Expr>(m, "Expr")
      .def(nb::init<bool>())
      .def(nb::init<int64_t>())
      .def(nb::init<uint64_t>())
      .def(nb::init<double>())
      .def("type", [](const Expr& self) { return self.type(caller()); })
      .def("kind", kind_of)
      .def("name", [](const Expr& self) { return self.name(caller()); })
      .def("operands", [](const Expr& self) { return self.operands(caller()); })
      .def("same_as", [](const Expr& self, const Expr& b) { return self.same_as(b, caller()); })
      .def("to_integer", [](const Expr& self) { return to_integer(here(self)); })
      .def("__str__", [](const Expr& self) { return (std::ostringstream() << self).str(); });

  m.def("add", binary<dsl::operator+ >)
      .def("subtract", binary<dsl::operator- >)
      .def("multiply", binary<dsl::operator*>)
      .def("divide", binary<dsl::operator/ >)
      .def("modulo", binary<dsl::operator% >)
      .def("equal", binary<dsl::operator== >)
      .def("not_equal", binary<dsl::operator!= >)
      .def("less", binary<(dsl::operator<)>)
      .def("less_equal", binary<(dsl::operator<=)>)
      .def("greater", binary<(dsl::operator>)>)
      .def("greater_equal", binary<(dsl::operator>=)>)
      .def("logical_and", binary<dsl::operator&& >)
      .def("logical_or", binary<dsl::operator|| >)
      .def("negate", [](const Expr& x) { return -here(x); })
      .def("logical_not", [](const Expr& x) { return !here(x); })
      .def("select",
           [](const Expr& condition, const Expr& a, const Expr& b) {
             const dsl::Where where = caller();
             return dsl::select({condition, where}, {a, where}, {b, where});
           })
      .def("cast", [](Type type, const Expr& x) { return dsl::cast(type, here(x)); })
      .def("min_value", [](Type type) { return min_value(type, caller()); })
      .def("max_value", [](Type type) { return max_value(type, caller()); })
      .def("call", [](Name name, const Exprs& arguments) {
        return dsl::detail::call_builtin(name, arguments, caller());
      });
}

void bind_reductions(nb::module_& m) {
  using Axes = const std::vector<Axis>&;
  const nb::class_<Axis, Expr> axis(m, "Axis");
  m.def("sum", [](const Expr& x, Axes r, std::optional<Type> t) { return sum(here(x), r, t); })
      .def("prod", [](const Expr& x, Axes r, std::optional<Type> t) { return prod(here(x), r, t); })
      .def("reduce_min", [](const Expr& x, Axes r) { return reduce_min(here(x), r); })
      .def("reduce_max", [](const Expr& x, Axes r) { return reduce_max(here(x), r); })
      .def("argmin", [](const Expr& x, const Axis& r) { return argmin(here(x), r); })
      .def("argmax", [](const Expr& x, const Axis& r) { return argmax(here(x), r); })
      .def("reduce", [](const Exprs& identities, const nb::callable& step,
                        const std::optional<nb::callable>& merge, const Exprs& inputs, Axes r) {
        const dsl::Reducer reducer =
            merge ? dsl::Reducer(identities, on_lists(step), on_lists(*merge))
                  : dsl::Reducer(identities, on_lists(step));
        return reducer(inputs, r, caller());
      });
}

void bind_tensor(nb::module_& m) {
  nb::class_<Tensor>(m, "Tensor")
      .def("name", &Tensor::name)
      .def("type", &Tensor::type)
      .def("shape", &Tensor::shape)
      .def("rank", &Tensor::rank)
      .def("body", [](const Tensor& self) { return self.body(caller()); })
      .def("read", [](const Tensor& self, const Exprs& at) -> Expr { return self(at, caller()); })
      .def("write", [](const Tensor& self, const Exprs& at, const Expr& value) {
        self(at, caller()) = here(value);
      });
}

std::vector<Tensor> apply(Builder& builder, const dsl::Function& function, const nb::list& given,
                          Names names) {
  std::vector<dsl::Input> inputs;
  for (const nb::handle input : given) {
    inputs.push_back(nb::isinstance<Tensor>(input) ? dsl::Input(nb::cast<const Tensor&>(input))
                                                   : dsl::Input(nb::cast<const Expr&>(input)));
  }
  return builder.apply_all(function, inputs, names, caller());
}

void bind_builder(nb::module_& m) {
  using MaybeType = std::optional<Type>;
  using Body = const nb::callable&;
  nb::class_<Builder>(m, "Builder")
      .def(nb::init<Type>())
      .def("var", [](Builder& k, Name name) { return k.var(name, caller()); })
      .def("placeholder",
           [](Builder& k, const Exprs& shape, Name name, MaybeType type) {
             return k.placeholder(shape, options(name, type), caller());
           })
      .def("scalar",
           [](Builder& k, Name name, MaybeType type) -> Tensor {
             return k.scalar(options(name, type), caller());
           })
      .def("reduce_axis",
           [](Builder& k, const Expr& begin, const Expr& end, Name name) {
             return k.reduce_axis(dsl::Range{begin, end}, name, caller());
           })
      .def("compute",
           [](Builder& k, const Exprs& shape, Body f, Name name, MaybeType type, Names axes) {
             return k.compute(shape, on_lists(f), options(name, type, axes), caller());
           })
      .def("update", [](Builder& k, const Tensor& tensor, Body f,
                        Names axes) { k.update(tensor, on_lists(f), axes, caller()); })
      .def("mutate", [](Builder& k, const Exprs& domain, Body f,
                        Names axes) { k.mutate(domain, on_lists(f), axes, caller()); })
      .def("const_tensor",
           [](Builder& k, nb::handle values, Name name, MaybeType type) {
             return k.const_tensor(values_of(values), options(name, type), caller());
           })
      .def("copy",
           [](Builder& k, nb::handle values, Name name, MaybeType type) {
             return nb::isinstance<Tensor>(values)
                        ? k.copy(nb::cast<const Tensor&>(values), options(name, type), caller())
                        : k.copy(values_of(values), options(name, type), caller());
           })
      .def("apply", apply)
      .def("call",
           [](const Builder& k, Name name, nb::handle identity, Body f) {
             return dsl::detail::call_def(k, name, identity.ptr(), {.call = on_lists(f)}, caller());
           })
      .def("break_", [](Builder& k) { k.break_(caller()); })
      .def("return_", [](Builder& k) { k.return_(caller()); })
      .def("return_", [](Builder& k, const Expr& value) { k.return_(here(value)); })
      .def("function", [](const Builder& k, Name name, const std::vector<Tensor>& arguments) {
        return k.function(name, arguments, caller());
      });

  nb::class_<Scope>(m, "Scope")
      .def("__init__", [](Scope* self, const Builder& k) { new (self) Scope(k, caller()); })
      .def("open_if", &Scope::open_if)
      .def("open_elif", &Scope::open_elif)
      .def("open_else", &Scope::open_else)
      .def("open_for", &Scope::open_for)
      .def("open_while",
           [](Scope& self, Body holds) {
             self.open_while([&] { return nb::cast<Expr>(call_python(holds)); });
           })
      .def("close", &Scope::close)
      .def("abandon", &Scope::abandon);
}

/// The method as a function, whose last argument is the caller's place.
template <typename... Arguments>
auto placed(auto method) {
  return [method](const Schedule& self, Arguments... arguments) {
    return (self.*method)(arguments..., caller());
  };
}

void bind_steps(nb::module_& m) {
  m.def("stages", &Schedule::stages)
      .def("check", &Schedule::check)
      .def("loops", placed<>(&Schedule::loops))
      .def("on", placed<Name>(&Schedule::on))
      .def("split", placed<Name, int64_t, Name, Name>(&Schedule::split))
      .def("fuse", placed<Name, Name, Name>(&Schedule::fuse))
      .def("reorder", placed<Names>(&Schedule::reorder))
      .def("vectorize", placed<Name>(&Schedule::vectorize))
      .def("unroll", placed<Name, int64_t>(&Schedule::unroll))
      .def("parallel", placed<Name>(&Schedule::parallel))
      .def("compute_inline", placed<>(&Schedule::compute_inline))
      .def("compute_at", placed<Name, Name>(&Schedule::compute_at))
      .def("accumulate_at", placed<Name>(&Schedule::accumulate_at))
      .def("pack", placed<Name, Name>(&Schedule::pack))
      .def("layout", placed<Name>(&Schedule::layout))
      .def("rfactor", placed<Name, int64_t, Name>(&Schedule::rfactor))
      .def("prefetch", placed<Name, Name, Name, int64_t>(&Schedule::prefetch))
      .def("bind", placed<Name, Name>(&Schedule::bind))
      .def("tensorize", placed<Name, Name, Name>(&Schedule::tensorize))
      .def("share", [](const Schedule& self, Name tensor, Name loop, int64_t pad, int64_t buffers,
                       bool transposed) {
        return self.share(tensor, loop, {pad, buffers, transposed}, caller());
      });
}

}  // namespace

dsl::Where caller() {
  nb::object frame = nb::borrow(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
  while (frame.is_valid()) {
    auto* running = reinterpret_cast<PyFrameObject*>(frame.ptr());
    if (!is_in_package(running)) return place_of(running);
    frame = nb::steal(reinterpret_cast<PyObject*>(PyFrame_GetBack(running)));
  }
  return dsl::Where("<python>", 0, 0);
}

void bind_language(nb::module_& parent) {
  nb::module_ m = parent.def_submodule("language");
  m.def("caller", [] {
    const dsl::Where where = caller();
    return nb::str("{}:{}:{}").format(where.file_name(), where.line(), where.column());
  });
  bind_expressions(m);
  bind_reductions(m);
  bind_tensor(m);
  bind_builder(m);
  bind_steps(m);
}

}  // namespace strop::python
