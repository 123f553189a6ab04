#include "core/ir/array.h"

#include <unistd.h>

#include <bit>
#include <cstring>
#include <utility>

#include "core/support/error.h"

namespace strop {

static_assert(std::endian::native == std::endian::little,
              "an element is the low bytes of its bits");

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

Number Array::number(int64_t offset) const {
  uint64_t bits = 0;
  std::memcpy(&bits, data() + (offset * type_.bytes()), type_.bytes());
  return Number::from_bits(type_, bits);
}

void Array::set_number(int64_t offset, const Number& value) {
  const uint64_t bits = value.to(type_).bits();
  std::memcpy(data() + (offset * type_.bytes()), &bits, type_.bytes());
}

int64_t Array::integer(int64_t offset) const {
  const Number value = number(offset);
  return static_cast<int64_t>((type_.is_float() ? value.to(Type::int64()) : value).raw());
}

void Array::set_integer(int64_t offset, int64_t value) {
  set_number(offset, type_.is_float() ? Number::int64(value) : Number::from_raw(type_, value));
}

Array Array::to(Type type) const {
  Array result(type, shape_);
  for (int64_t offset = 0; offset < size(); ++offset) result.set_number(offset, number(offset));
  return result;
}

}  // namespace strop
