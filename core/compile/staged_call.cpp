#include "core/compile/staged_call.h"

#include "core/runtime/abi.h"

namespace strop {

void StagedCall::add_host(const Parameter& parameter, std::span<std::byte> bytes) {
  if (parameter.scalar) {
    arguments_.push_back(bytes.data());
    return;
  }
  const DeviceBuffer memory = device_.allocate(std::ssize(bytes));
  if (parameter.read) memory.write(bytes);
  arguments_.push_back(memory.handle());
  staged_.push_back({memory, parameter.written ? bytes : std::span<std::byte>()});
}

int StagedCall::run(const GpuKernel& kernel, std::span<const int64_t> sizes, void* queue) const {
  return run([&](std::span<void* const> arguments) { return kernel(arguments, sizes, queue); });
}

int StagedCall::run(const std::function<int(std::span<void* const>)>& launch) const {
  const int status = launch(arguments_);
  if (status != STROP_OK || staged_.empty()) return status;
  device_.synchronize();
  for (const auto& [memory, result] : staged_) memory.read(result);
  return status;
}

}  // namespace strop
