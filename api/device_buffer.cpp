#include "strop/device_buffer.h"

#include <fmt/ranges.h>

#include "api/bridge.h"

namespace strop::dsl {

struct DeviceBuffer::Impl {
  void expect_layout(const Buffer& host) const {
    if (host.type() == type && host.shape() == shape) return;
    throw InputError("the device's buffer is {} {}, but the host's is {} {}", to_string(type),
                     shape, to_string(host.type()), host.shape());
  }

  Target target;
  Type type;
  std::vector<int64_t> shape;
  strop::DeviceBuffer memory;
};

DeviceBuffer::DeviceBuffer(const Target& target, Type type, std::vector<int64_t> shape,
                           Where where) {
  const int64_t bytes = api::count_elements(type, shape, where) * type.bytes();
  impl_ = api::guarded(where, [&] {
    const strop::DeviceBuffer memory = api::Access::device(target).allocate(bytes);
    memory.fill(std::byte{0});
    // A caller may use the handle at once, on a stream of its own.
    api::Access::device(target).synchronize();
    return std::make_shared<const Impl>(Impl{target, type, std::move(shape), memory});
  });
}

DeviceBuffer::DeviceBuffer(const Target& target, const Buffer& values, Where where)
    : DeviceBuffer(target, values.type(), values.shape(), where) {
  copy_from(values, where);
}

DeviceBuffer DeviceBuffer::like(const DeviceBuffer& other, Where where) {
  return {other.target(), other.type(), other.shape(), where};
}

DeviceBuffer DeviceBuffer::view(const Target& target, Type type, void* handle,
                                std::vector<int64_t> shape, Where where) {
  const int64_t bytes = api::count_elements(type, shape, where) * type.bytes();
  return api::guarded(where, [&] {
    const strop::DeviceBuffer memory = api::Access::device(target).wrap(handle, bytes);
    return DeviceBuffer(std::make_shared<const Impl>(Impl{target, type, std::move(shape), memory}));
  });
}

const Target& DeviceBuffer::target() const { return impl_->target; }
Type DeviceBuffer::type() const { return impl_->type; }
const std::vector<int64_t>& DeviceBuffer::shape() const { return impl_->shape; }
void* DeviceBuffer::handle() const { return impl_->memory.handle(); }

void DeviceBuffer::copy_from(const Buffer& source, Where where) const {
  api::guarded(where, [&] {
    impl_->expect_layout(source);
    impl_->memory.write({static_cast<const std::byte*>(source.data()), source.size_bytes()});
    target().synchronize(where);
  });
}

void DeviceBuffer::copy_to(const Buffer& destination, Where where) const {
  api::guarded(where, [&] {
    impl_->expect_layout(destination);
    impl_->memory.read(
        {static_cast<std::byte*>(destination.mutable_data(where)), destination.size_bytes()});
  });
}

Buffer DeviceBuffer::to_host(Where where) const {
  const Buffer host(type(), shape(), where);
  copy_to(host, where);
  return host;
}

}  // namespace strop::dsl
