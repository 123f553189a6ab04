#include "tools/python/native/tensors.h"

#include <nanobind/ndarray.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <string_view>
#include <vector>

#include "tools/python/native/gil.h"

namespace strop::python {

namespace nb = nanobind;

/// DLPack 1's `DLPackExchangeAPI`, which a tensor's class offers in a capsule. It costs a tenth of
/// `__dlpack__`, and knows the current stream. nanobind and Debian have only older headers.
struct ExchangeApi {
  uint32_t major_version;
  uint32_t minor_version;
  void* older;
  void* allocate;
  void* export_managed;
  void* import_managed;
  int (*describe)(void* tensor, nb::dlpack::dltensor* description);  ///< May be null.
  int (*current_stream)(int32_t device_type, int32_t device, void** stream);
};

namespace {

using Kind = dsl::Type::Kind;

const ExchangeApi* exchange_api_of(nb::handle tensor_class) {
  static const nb::handle kName = PyUnicode_InternFromString("__dlpack_c_exchange_api__");
  const nb::object capsule = nb::getattr(tensor_class, kName, nb::none());
  const auto* api =
      static_cast<ExchangeApi*>(PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"));
  if (api == nullptr) PyErr_Clear();
  return api != nullptr && api->major_version == 1 && api->describe != nullptr ? api : nullptr;
}

/// What is asked of PyTorch on each call. It is never released, as it outlives the interpreter.
struct Torch {
  explicit Torch(nb::handle module)
      : tensor_class(keep(module.attr("Tensor"))),
        is_grad_enabled(keep(module.attr("is_grad_enabled"))),
        increment_version(keep(module.attr("autograd").attr("graph").attr("increment_version"))) {}

  static nb::handle keep(nb::object object) { return object.release(); }

  nb::handle tensor_class;
  nb::handle is_grad_enabled;
  nb::handle increment_version;
  const ExchangeApi* exchange = exchange_api_of(tensor_class);  ///< A subclass may have another.
  nb::handle requires_grad_name = PyUnicode_InternFromString("requires_grad");
  nb::handle is_neg_name = PyUnicode_InternFromString("is_neg");
};

/// Null until the user has imported it.
const Torch* find_torch() {
  static std::optional<Torch> torch;
  if (!torch) {
    const nb::handle module = PyDict_GetItemString(PyImport_GetModuleDict(), "torch");
    if (!module.is_valid() || !nb::hasattr(module, "autograd")) return nullptr;
    torch = Torch(module);
  }
  return &*torch;
}

/// DLPack tells neither of a gradient nor of a sign that PyTorch has yet to apply.
bool is_more_than_its_memory(nb::handle tensor, const Torch& torch) {
  if (nb::getattr(tensor, torch.requires_grad_name).ptr() == Py_True &&
      torch.is_grad_enabled().ptr() == Py_True) {
    return true;
  }
  const nb::object negated =
      nb::steal(PyObject_CallMethodNoArgs(tensor.ptr(), torch.is_neg_name.ptr()));
  if (!negated.is_valid()) throw nb::python_error();
  return negated.ptr() == Py_True;
}

std::optional<dsl::Type> make_type(Kind kind, int64_t bits) {
  if (bits < 8 || bits > 64 || !std::has_single_bit(static_cast<uint64_t>(bits))) return {};
  if (kind == Kind::Bool) return bits == 8 ? std::optional(dsl::Bool) : std::nullopt;
  if ((kind == Kind::Float && bits == 8) || (kind == Kind::BFloat && bits != 16)) return {};
  return dsl::Type(kind, static_cast<int>(bits));
}

std::optional<dsl::Type> type_of(nb::dlpack::dtype dtype) {
  using Code = nb::dlpack::dtype_code;
  if (dtype.lanes != 1) return {};
  switch (static_cast<Code>(dtype.code)) {
    case Code::Bool: return make_type(Kind::Bool, dtype.bits);
    case Code::Int: return make_type(Kind::Int, dtype.bits);
    case Code::UInt: return make_type(Kind::UInt, dtype.bits);
    case Code::Float: return make_type(Kind::Float, dtype.bits);
    case Code::Bfloat: return make_type(Kind::BFloat, dtype.bits);
    default: return {};
  }
}

/// Empty for another byte order, or a record.
std::optional<dsl::Type> type_of(const Py_buffer& array) {
  static_assert(std::endian::native == std::endian::little);
  std::string_view format = array.format != nullptr ? array.format : "B";
  if (format.find_first_of("@=<") == 0) format.remove_prefix(1);
  if (format.size() != 1) return {};
  const auto is_among = [&](std::string_view letters) {
    return std::ranges::count(letters, format.front()) > 0;
  };
  const int64_t bits = 8 * array.itemsize;
  if (is_among("efd")) return make_type(Kind::Float, bits);
  if (is_among("bhilq")) return make_type(Kind::Int, bits);
  if (is_among("BHILQ")) return make_type(Kind::UInt, bits);
  return is_among("?") ? make_type(Kind::Bool, bits) : std::nullopt;
}

void look_at_host_array(TensorView& view, nb::handle array, std::optional<dsl::Type> type,
                        bool written) {
  if (!view.look_at(array) || view.origin() != TensorView::Origin::Array ||
      !view.suits(type.value_or(view.type()), written)) {
    throw dsl::Error("it must be a dense array, of booleans, integers or floats of the right type",
                     dsl::Where::current());
  }
}

}  // namespace

dsl::Type storage_of(dsl::Type type) {
  const bool is_raw = type.kind() == Kind::Int || type.kind() == Kind::UInt;
  return is_raw ? dsl::Type(type.kind(), 8 * type.bytes()) : type;
}

bool TensorView::look_at(nb::handle tensor, bool fresh) {
  tensor_ = tensor;
  if (PyObject_CheckBuffer(tensor.ptr()) != 0) return look_at_array();
  const Torch* torch = find_torch();
  auto* const torch_class =
      reinterpret_cast<PyTypeObject*>(torch != nullptr ? torch->tensor_class.ptr() : nullptr);
  return torch != nullptr && PyObject_TypeCheck(tensor.ptr(), torch_class) != 0
             ? look_at_torch(fresh)
             : look_at_buffer();
}

/// A stride means nothing where the extent is 1, and libraries put anything there.
template <typename Stride>
bool TensorView::is_usable(const Stride* strides, int64_t unit) const {
  if (std::ranges::count(shape_, 0) > 0) return true;
  if (data_ == nullptr || reinterpret_cast<uintptr_t>(data_) % type_.bytes() != 0) return false;
  for (size_t d = shape_.size(); strides != nullptr && d-- > 0;) {
    if (shape_[d] != 1 && strides[d] != unit) return false;
    unit *= shape_[d];
  }
  return true;
}

bool TensorView::look_at_array() {
  if (PyObject_GetBuffer(tensor_.ptr(), &held_, PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();
    return false;
  }
  const std::optional<dsl::Type> type = type_of(held_);
  if (!type) return false;
  origin_ = Origin::Array;
  type_ = *type;
  shape_ = {held_.shape, static_cast<size_t>(held_.ndim)};
  data_ = held_.len > 0 ? held_.buf : nullptr;
  return is_usable(held_.strides, held_.itemsize);
}

bool TensorView::look_at_torch(bool fresh) {
  const Torch& torch = *find_torch();
  const nb::handle own_class = tensor_.type();
  exchange_ = own_class.is(torch.tensor_class) ? torch.exchange : exchange_api_of(own_class);
  if (exchange_ == nullptr || (!fresh && is_more_than_its_memory(tensor_, torch))) return false;

  nb::dlpack::dltensor described;
  if (exchange_->describe(tensor_.ptr(), &described) != 0) {
    PyErr_Clear();
    return false;
  }
  const std::optional<dsl::Type> type = type_of(described.dtype);
  const int32_t device_type = described.device.device_type;
  const bool on_cuda = device_type == nb::device::cuda::value;
  if (!type || !(on_cuda || device_type == nb::device::cpu::value ||
                 device_type == nb::device::cuda_host::value)) {
    return false;
  }
  origin_ = on_cuda ? Origin::TorchCuda : Origin::TorchCpu;
  device_ = on_cuda ? described.device.device_id : 0;
  type_ = *type;
  shape_ = {described.shape, static_cast<size_t>(described.ndim)};
  if (described.data != nullptr && std::ranges::count(shape_, 0) == 0) {
    data_ = static_cast<std::byte*>(described.data) + described.byte_offset;
  }
  return is_usable(described.strides, 1);
}

bool TensorView::look_at_buffer() {
  const auto adopt = [&](Origin origin, const auto& buffer) {
    origin_ = origin;
    type_ = buffer.type();
    shape_ = buffer.shape();
  };
  if (nb::isinstance<dsl::Buffer>(tensor_)) {
    adopt(Origin::Buffer, nb::cast<const dsl::Buffer&>(tensor_));
  } else if (nb::isinstance<dsl::DeviceBuffer>(tensor_)) {
    const auto& buffer = nb::cast<const dsl::DeviceBuffer&>(tensor_);
    adopt(Origin::DeviceBuffer, buffer);
    device_ = reinterpret_cast<intptr_t>(buffer.target().stream());
  }
  return origin_ != Origin::None;
}

bool TensorView::suits(dsl::Type type, bool written) const {
  if (is_handle()) return type_ == type;
  return (type_ == type || type_ == storage_of(type)) && !(written && held_.readonly != 0);
}

dsl::Argument TensorView::to_argument(dsl::Type type, const dsl::Target& target) const {
  if (is_handle()) return python::to_argument(tensor_);
  std::vector shape(shape_.begin(), shape_.end());
  if (origin_ == Origin::TorchCuda) {
    return dsl::DeviceBuffer::view(target, type, data_, std::move(shape));
  }
  return dsl::Buffer::view(type, data_, std::move(shape));
}

dsl::detail::Slot TensorView::to_slot() const {
  if (is_handle()) return python::to_argument(tensor_);
  return data_;
}

void* TensorView::current_stream() const {
  void* stream = nullptr;
  if (exchange_->current_stream(nb::device::cuda::value, static_cast<int32_t>(device_), &stream) !=
      0) {
    throw nb::python_error();
  }
  // To a kernel null means its target's own stream, so the default one goes by its other name.
  constexpr uintptr_t kLegacyStream = 1;
  return stream != nullptr ? stream : std::bit_cast<void*>(kLegacyStream);
}

void TensorView::mark_written() const {
  if (exchange_ != nullptr) call_python(find_torch()->increment_version, tensor_);
}

std::optional<dsl::Argument> to_number(nb::handle object) {
  if (PyFloat_Check(object.ptr())) return PyFloat_AS_DOUBLE(object.ptr());
  if (!PyLong_Check(object.ptr())) return {};
  int overflow = 0;
  const int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow == 0) return value;
  const uint64_t large = PyLong_AsUnsignedLongLong(object.ptr());
  if (PyErr_Occurred() == nullptr) return large;
  PyErr_Clear();
  const double real = PyLong_AsDouble(object.ptr());
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    return {};
  }
  // Rounding must not bring it back within an integer type.
  return real == -0x1p63 ? std::nextafter(real, -INFINITY) : real;
}

dsl::Argument to_argument(nb::handle object) {
  if (const std::optional<dsl::Argument> number = to_number(object)) return *number;
  if (nb::isinstance<dsl::Buffer>(object)) return nb::cast<const dsl::Buffer&>(object);
  return nb::cast<const dsl::DeviceBuffer&>(object);
}

dsl::Buffer copy_to_buffer(nb::handle array, std::optional<dsl::Type> type) {
  TensorView view;
  look_at_host_array(view, array, type, false);
  const std::vector shape(view.shape().begin(), view.shape().end());
  return dsl::Buffer::view(type.value_or(view.type()), view.data(), shape).clone();
}

void copy_from_buffer(const dsl::Buffer& buffer, nb::handle array) {
  TensorView view;
  look_at_host_array(view, array, buffer.type(), true);
  if (!std::ranges::equal(view.shape(), buffer.shape())) {
    throw dsl::Error("the shapes differ", dsl::Where::current());
  }
  std::copy_n(static_cast<const std::byte*>(buffer.data()), buffer.size_bytes(),
              static_cast<std::byte*>(view.data()));
}

}  // namespace strop::python
