#include "measure/pci_address.h"

#include <fmt/core.h>

#include <array>
#include <cstdint>

#include "core/compile/device.h"
#include "core/runtime/cuda_driver.h"
#include "core/runtime/opencl_driver.h"

namespace strop {
namespace {

/// The domain, the bus, the device and the function.
using Address = std::array<int, 4>;

std::optional<Address> cuda_address(int ordinal) {
  constexpr std::array kAttributes{kCudaPciDomain, kCudaPciBus, kCudaPciDevice};
  const StropCudaDriver& cuda = *strop_cuda_driver();
  int device = 0;
  if (cuda.missing != nullptr || cuda.get_device(&device, ordinal) != 0) return std::nullopt;
  Address address{};
  for (size_t part = 0; part < kAttributes.size(); ++part) {
    if (cuda.device_attribute(&address.at(part), kAttributes.at(part), device) != 0) {
      return std::nullopt;
    }
  }
  return address;
}

std::optional<Address> opencl_address(int ordinal) {
  const Device opened(GpuApi::OpenCl, ordinal);
  const StropOpenClDriver& cl = *strop_opencl_driver();
  void* device = nullptr;
  Address address{};
  const bool answered =
      cl.queue_info(opened.queue(), kClQueueDevice, sizeof device, static_cast<void*>(&device),
                    nullptr) == kClSuccess &&
      cl.device_info(device, kClPciBusInfo, sizeof address, address.data(), nullptr) == kClSuccess;
  return answered ? std::optional(address) : std::nullopt;
}

}  // namespace

std::optional<std::string> pci_address(const Gpu& gpu) {
  if (gpu.is_processor) return std::nullopt;
  const std::optional<Address> address =
      gpu.api == GpuApi::Cuda ? cuda_address(gpu.ordinal) : opencl_address(gpu.ordinal);
  if (!address) return std::nullopt;
  const auto [domain, bus, device, function] = *address;
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, device, function);
}

}  // namespace strop
