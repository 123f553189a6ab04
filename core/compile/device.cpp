#include "core/compile/device.h"

#include <cstring>
#include <vector>

#include "core/compile/driver.h"
#include "core/runtime/gpu.h"
#include "core/runtime/runtime.h"
#include "core/support/error.h"

namespace strop {
namespace {

/// About this thread's latest call of a kernel, whose result is a bare status,
/// as on a processor.
thread_local StropComplaint latest_complaint;

StropComplaint* fresh_complaint() {
  latest_complaint.text[0] = '\0';
  return &latest_complaint;
}

void check_range(const DeviceBuffer& buffer, int64_t offset, int64_t bytes) {
  if (offset < 0 || bytes < 0 || offset > buffer.bytes() - bytes) {
    throw InputError("{} bytes at offset {} do not fit in a device buffer of {}", bytes, offset,
                     buffer.bytes());
  }
}

/// A copy of the object that is aligned as a plan must be.
std::vector<int64_t> plan_words(const std::string& object, GpuApi api) {
  std::vector<int64_t> words(object.size() / sizeof(int64_t));
  const bool is_whole = object.size() >= sizeof(StropPlan);
  if (is_whole) std::memcpy(words.data(), object.data(), words.size() * sizeof(int64_t));
  if (!is_whole || words.front() != (api == GpuApi::Cuda ? STROP_CUDA_PLAN : STROP_OPENCL_PLAN)) {
    throw InputError("the kernel was not compiled for {}", api == GpuApi::Cuda ? "CUDA" : "OpenCL");
  }
  return words;
}

}  // namespace

DeviceBuffer DeviceBuffer::slice(int64_t offset, int64_t bytes) const {
  check_range(*this, offset, bytes);
  if (bytes == 0) return {};
  if (const int64_t alignment = driver_->info().alignment; offset % alignment != 0) {
    throw InputError("on this device a slice starts at a multiple of {} bytes, not at {}",
                     alignment, offset);
  }
  return {driver_, driver_->slice(memory_, offset, bytes), bytes};
}

void DeviceBuffer::write(std::span<const std::byte> from, int64_t offset) const {
  check_range(*this, offset, std::ssize(from));
  if (!from.empty()) driver_->write(handle(), offset, from);
}

void DeviceBuffer::read(std::span<std::byte> to, int64_t offset) const {
  check_range(*this, offset, std::ssize(to));
  if (!to.empty()) driver_->read(handle(), offset, to);
}

void DeviceBuffer::fill(std::byte value) const {
  if (bytes_ != 0) driver_->fill(handle(), bytes_, value);
}

void DeviceBuffer::copy_from(const DeviceBuffer& source) const {
  check_range(*this, 0, source.bytes_);
  if (source.bytes_ == 0) return;
  if (source.driver_->info().gpu.api != driver_->info().gpu.api) {
    throw InputError("a copy between CUDA and OpenCL must go through the host");
  }
  driver_->copy(handle(), source.handle(), source.bytes_);
}

Device::Device(GpuApi api, int ordinal) : driver_(platform_of(api).open(find_gpu(api, ordinal))) {}

Device Device::borrow(GpuApi api, void* queue) { return Device(platform_of(api).borrow(queue)); }

const DeviceInfo& Device::info() const { return driver_->info(); }

void* Device::queue() const { return driver_->queue(); }

DeviceBuffer Device::allocate(int64_t bytes) const {
  if (bytes < 0) throw InputError("a device buffer cannot have {} bytes", bytes);
  if (bytes == 0) return {};
  return {driver_, driver_->allocate(bytes), bytes};
}

DeviceBuffer Device::wrap(void* handle, int64_t bytes) const {
  if (bytes < 0) throw InputError("a device buffer cannot have {} bytes", bytes);
  if (bytes == 0) return {};
  if (handle == nullptr) throw InputError("a device buffer of {} bytes cannot be null", bytes);
  return {driver_, unowned(handle), bytes};
}

void Device::synchronize() const { driver_->synchronize(); }

int Device::as_current(const std::function<int()>& action) const {
  return driver_->as_current(action);
}

double Device::time(const std::function<void()>& enqueue) const {
  const Handle start = driver_->mark();
  enqueue();
  const Handle end = driver_->mark();
  return driver_->seconds_between(start.get(), end.get());
}

struct GpuKernel::Code {
  Code(const std::string& object, std::shared_ptr<Driver> owner)
      : driver(std::move(owner)), words(plan_words(object, driver->info().gpu.api)) {}
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;
  ~Code() {
    driver->settle();
    strop_gpu_unload(api, &kernel);
  }

  std::shared_ptr<Driver> driver;
  std::vector<int64_t> words;
  const StropGpuApi* api = driver->info().gpu.api == GpuApi::Cuda ? strop_cuda() : strop_opencl();
  StropGpuKernel kernel{reinterpret_cast<const StropPlan*>(words.data())};
};

GpuKernel::GpuKernel(const std::string& object, const Device& device)
    : code_(std::make_unique<Code>(object, device.driver_)) {
  const int status = code_->driver->as_current([&] {
    return strop_gpu_load(code_->api, &code_->kernel, device.queue(), fresh_complaint());
  });
  if (status != STROP_OK) throw Error(describe_gpu_status(status));
}

GpuKernel::GpuKernel(GpuKernel&&) noexcept = default;
GpuKernel& GpuKernel::operator=(GpuKernel&&) noexcept = default;
GpuKernel::~GpuKernel() = default;

int GpuKernel::operator()(std::span<void* const> arguments, std::span<const int64_t> sizes,
                          void* queue) const {
  const StropPlan& plan = *code_->kernel.plan;
  if (std::ssize(arguments) != plan.argument_count || std::ssize(sizes) != plan.size_count) {
    throw InputError("the kernel takes {} arguments and {} sizes, not {} and {}",
                     plan.argument_count, plan.size_count, arguments.size(), sizes.size());
  }
  const auto run = [&] {
    return strop_gpu_run(code_->api, &code_->kernel,
                         queue != nullptr ? queue : code_->driver->queue(), arguments.data(),
                         sizes.data(), fresh_complaint());
  };
  return code_->driver->as_current(std::ref(run));
}

std::string describe_gpu_status(int status) {
  const std::string_view complaint = latest_complaint.text;
  if (complaint.empty()) return strop_error_string(status);
  return fmt::format("{} ({})", strop_error_string(status), complaint);
}

}  // namespace strop
