#include "core/ir/array.h"

#include <unistd.h>

#include <cstring>
#include <utility>

#include "core/support/error.h"

namespace strop {
namespace {

template <typename Value>
Value read_element(const Array& array, int64_t offset) {
  return with_host_type(array.type(), [&](auto element) {
    std::memcpy(&element, array.data() + (offset * sizeof element), sizeof element);
    return static_cast<Value>(element);
  });
}

template <typename Value>
void write_element(Array& array, int64_t offset, Value value) {
  with_host_type(array.type(), [&]<typename Element>(Element element) {
    element = static_cast<Element>(value);
    std::memcpy(array.data() + (offset * sizeof element), &element, sizeof element);
  });
}

}  // namespace

Array::Array(Type type, std::vector<int64_t> shape) : type_(type), shape_(std::move(shape)) {
  double bytes = type.bytes();
  for (const int64_t extent : shape_) bytes *= static_cast<double>(extent);
  static const auto memory = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (bytes < 0 || bytes > memory) {
    throw InputError("a tensor of {:.3g} GB does not fit in this machine's {:.3g} GB of memory",
                     bytes / 1e9, memory / 1e9);
  }
  bytes_.resize(static_cast<size_t>(bytes));
}

double Array::real(int64_t offset) const { return read_element<double>(*this, offset); }
int64_t Array::integer(int64_t offset) const { return read_element<int64_t>(*this, offset); }
void Array::set_real(int64_t offset, double value) { write_element(*this, offset, value); }
void Array::set_integer(int64_t offset, int64_t value) { write_element(*this, offset, value); }

}  // namespace strop
