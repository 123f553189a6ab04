#include "measure/device_arguments.h"

#include "core/support/integers.h"

namespace strop {

DeviceArguments::DeviceArguments(const Arguments& arguments, const Device& device, Fit fit)
    : fit_(fit), sizes_(arguments.sizes().begin(), arguments.sizes().end()) {
  for (size_t i = 0; i < arguments.pointers().size(); ++i) {
    if (arguments.parameter(i).scalar) {
      const std::span<const std::byte> value = arguments.bytes(i);
      pointers_.push_back(scalars_.emplace_back(value.begin(), value.end()).data());
    } else {
      pointers_.push_back(tensors_.emplace_back(upload(arguments, i, device)).elements.handle());
    }
  }
}

std::span<std::byte> DeviceArguments::host_bytes(const Arguments& arguments,
                                                 size_t parameter) const {
  return fit_ == Fit::Guarded ? arguments.guarded_bytes(parameter) : arguments.bytes(parameter);
}

DeviceArguments::Tensor DeviceArguments::upload(const Arguments& arguments, size_t parameter,
                                                const Device& device) const {
  constexpr uintptr_t kCacheLine = 64;
  const std::span<const std::byte> all = host_bytes(arguments, parameter);
  const std::span<const std::byte> elements = arguments.bytes(parameter);
  const int64_t guard = elements.data() - all.data();

  const int64_t alignment = device.info().alignment;
  const auto skew = static_cast<int64_t>(reinterpret_cast<uintptr_t>(elements.data()) % kCacheLine);
  const int64_t start = round_up(guard, alignment) + (skew % alignment == 0 ? skew : 0);

  Tensor tensor{.parameter = parameter, .memory = device.allocate(start - guard + std::ssize(all))};
  tensor.memory.write(all, start - guard);
  tensor.elements = tensor.memory.slice(start, std::ssize(elements));
  if (arguments.parameter(parameter).read && arguments.parameter(parameter).written) {
    tensor.original = device.allocate(std::ssize(elements));
    tensor.original.copy_from(tensor.elements);
  }
  return tensor;
}

int DeviceArguments::launch(const KernelCall& kernel) const { return kernel(pointers_, sizes_); }

void DeviceArguments::restore() const {
  for (const Tensor& tensor : tensors_) {
    if (tensor.original.bytes() > 0) tensor.elements.copy_from(tensor.original);
  }
}

void DeviceArguments::copy_to(const Arguments& arguments) const {
  for (const Tensor& tensor : tensors_) {
    const std::span<std::byte> all = host_bytes(arguments, tensor.parameter);
    tensor.memory.read(all, tensor.memory.bytes() - std::ssize(all));
  }
}

}  // namespace strop
