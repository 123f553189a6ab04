#include "strop/buffer.h"

#include <fmt/ranges.h>

#include <cstdlib>

#include "api/bridge.h"

namespace strop::dsl {

struct Buffer::Impl {
  Impl(Type element_type, std::vector<int64_t> extents, Where where);

  size_t size_bytes() const { return static_cast<size_t>(size) * type.bytes(); }
  void allocate(Where where);
  void look_at(const void* memory, Where where);

  Type type;
  std::vector<int64_t> shape;
  int64_t size;
  const void* data = nullptr;
  void* mutable_data = nullptr;
  bool read_only = false;
  std::unique_ptr<void, decltype(&std::free)> owned{nullptr, std::free};
};

namespace {

constexpr size_t kAlignment = 64;  // A cache line, and the widest vector.

void copy_bytes(const void* from, size_t count, void* to) {
  std::copy_n(static_cast<const std::byte*>(from), count, static_cast<std::byte*>(to));
}

/// Casts `count` elements between two types.
void convert(Type from_type, const void* from, int64_t count, Type to_type, void* to) {
  const strop::Type source = api::to_internal(from_type);
  const strop::Type target = api::to_internal(to_type);
  for (int64_t i = 0; i < count; ++i) {
    uint64_t bits = 0;
    copy_bytes(static_cast<const std::byte*>(from) + (i * source.bytes()), source.bytes(), &bits);
    bits = Number::from_bits(source, bits).to(target).bits();
    copy_bytes(&bits, target.bytes(), static_cast<std::byte*>(to) + (i * target.bytes()));
  }
}

template <typename Value>
std::vector<Value> values_of(const Buffer& buffer) {
  std::vector<Value> values(buffer.size());
  convert(buffer.type(), buffer.data(), buffer.size(), type_of<Value>(), values.data());
  return values;
}

}  // namespace

Buffer::Impl::Impl(Type element_type, std::vector<int64_t> extents, Where where)
    : type(element_type),
      shape(std::move(extents)),
      size(api::count_elements(type, shape, where)) {}

void Buffer::Impl::allocate(Where where) {
  // calloc leaves a large block's pages untouched, which an aligned allocation and a fill do not.
  size_t room = size_bytes() + kAlignment;
  owned.reset(std::calloc(room, 1));
  void* start = owned.get();
  if (start == nullptr) {
    throw Error(fmt::format("there is no memory for a buffer of {:.3g} GB", room / 1e9), where);
  }
  data = mutable_data = std::align(kAlignment, size_bytes(), start, room);
}

void Buffer::Impl::look_at(const void* memory, Where where) {
  if (memory == nullptr && size > 0) throw Error("cannot view a null pointer", where);
  if (reinterpret_cast<uintptr_t>(memory) % type.bytes() != 0) {
    throw Error(fmt::format("a view of {} needs an address that is a multiple of {}",
                            to_string(type), type.bytes()),
                where);
  }
  data = memory;
}

Buffer::Buffer(Type type, std::vector<int64_t> shape, Where where) {
  auto impl = std::make_shared<Impl>(type, std::move(shape), where);
  impl->allocate(where);
  impl_ = std::move(impl);
}

Buffer Buffer::from_float64(Type type, const std::vector<double>& values,
                            std::vector<int64_t> shape, Where where) {
  const Buffer buffer(type, std::move(shape), where);
  buffer.expect_size(values.size(), where);
  convert(float64, values.data(), buffer.size(), type, buffer.mutable_data());
  return buffer;
}

Buffer Buffer::from_int64(Type type, const std::vector<int64_t>& values, std::vector<int64_t> shape,
                          Where where) {
  const Buffer buffer(type, std::move(shape), where);
  buffer.expect_size(values.size(), where);
  convert(Int(64), values.data(), buffer.size(), type, buffer.mutable_data());
  return buffer;
}

Buffer Buffer::like(const Buffer& other, Where where) {
  return {other.type(), other.shape(), where};
}

Buffer Buffer::view(Type type, void* data, std::vector<int64_t> shape, Where where) {
  auto impl = std::make_shared<Impl>(type, std::move(shape), where);
  impl->look_at(data, where);
  impl->mutable_data = data;
  return Buffer(std::move(impl));
}

Buffer Buffer::view(Type type, const void* data, std::vector<int64_t> shape, Where where) {
  auto impl = std::make_shared<Impl>(type, std::move(shape), where);
  impl->look_at(data, where);
  impl->read_only = true;
  return Buffer(std::move(impl));
}

Buffer Buffer::clone(Where where) const {
  const Buffer copy = like(*this, where);
  copy_bytes(data(), size_bytes(), copy.mutable_data());
  return copy;
}

Type Buffer::type() const { return impl_->type; }
const std::vector<int64_t>& Buffer::shape() const { return impl_->shape; }
int64_t Buffer::size() const { return impl_->size; }
size_t Buffer::size_bytes() const { return impl_->size_bytes(); }
bool Buffer::is_read_only() const { return impl_->read_only; }
const void* Buffer::data() const { return impl_->data; }

void* Buffer::mutable_data(Where where) const {
  if (is_read_only()) throw Error("cannot write to a view of const memory", where);
  return impl_->mutable_data;
}

std::vector<double> Buffer::to_float64() const { return values_of<double>(*this); }
std::vector<int64_t> Buffer::to_int64() const { return values_of<int64_t>(*this); }

void Buffer::expect_size(size_t count, Where where) const {
  if (std::cmp_equal(count, size())) return;
  throw Error(
      fmt::format("the shape {} has {} elements, but there are {} values", shape(), size(), count),
      where);
}

void Buffer::expect_type(Type type, Where where) const {
  if (type == impl_->type) return;
  throw Error(fmt::format("the buffer holds {}, not {}: `to_float64` and `to_int64` convert",
                          to_string(impl_->type), to_string(type)),
              where);
}

}  // namespace strop::dsl

namespace strop::api {

int64_t count_elements(dsl::Type type, const std::vector<int64_t>& shape, dsl::Where where) {
  if (type.bits() > Type::kMostStoredBits) {
    throw dsl::Error(fmt::format("a buffer cannot hold {}: its elements have at most {} bits",
                                 to_string(type), Type::kMostStoredBits),
                     where);
  }
  if (std::ranges::any_of(shape, [](int64_t extent) { return extent < 0; })) {
    throw dsl::Error(fmt::format("the shape {} has a negative extent", shape), where);
  }
  if (std::ranges::count(shape, 0) > 0) return 0;
  int64_t bytes = type.bytes();
  for (const int64_t extent : shape) {
    if (__builtin_mul_overflow(bytes, extent, &bytes)) {
      throw dsl::Error(fmt::format("the shape {} is too large to address", shape), where);
    }
  }
  return bytes / type.bytes();
}

Array to_internal(const dsl::Buffer& buffer) {
  Array array(to_internal(buffer.type()), buffer.shape());
  dsl::copy_bytes(buffer.data(), buffer.size_bytes(), array.data());
  return array;
}

dsl::Buffer to_public(const Array& array) {
  return dsl::Buffer::view(to_public(array.type()), array.data(), array.shape()).clone();
}

}  // namespace strop::api
