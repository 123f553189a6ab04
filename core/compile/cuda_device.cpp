#include <array>
#include <utility>

#include "core/compile/driver.h"
#include "core/runtime/cuda_driver.h"
#include "core/support/error.h"

namespace strop {
namespace {

const StropCudaDriver& cuda() { return *strop_cuda_driver(); }

void check(int result, std::string_view action) {
  if (result != kCudaSuccess) throw Error("CUDA cannot {}: {}", action, strop_cuda_error(result));
}

void require_driver() {
  if (const char* missing = cuda().missing) {
    throw InputError("cannot find {}: CUDA needs NVIDIA's driver, of version 525 or later",
                     missing);
  }
  if (cuda().started != kCudaSuccess) {
    throw InputError("NVIDIA's driver does not start: {}", strop_cuda_error(cuda().started));
  }
}

int device_at(int ordinal) {
  int device = 0;
  check(cuda().get_device(&device, ordinal), "find the device");
  return device;
}

int count_devices() {
  int count = 0;
  check(cuda().count_devices(&count), "count the devices");
  return count;
}

int ask(int device, int attribute) {
  int value = 0;
  check(cuda().device_attribute(&value, attribute, device), "read a limit");
  return value;
}

Gpu limits_of(int device) {
  Gpu gpu = cuda_gpu((10 * ask(device, kCudaMajorCapability)) + ask(device, kCudaMinorCapability));
  gpu.most_threads = ask(device, kCudaMostThreads);
  gpu.most_block = {ask(device, kCudaMostBlockX), ask(device, kCudaMostBlockY),
                    ask(device, kCudaMostBlockZ)};
  gpu.most_grid = {ask(device, kCudaMostGridX), ask(device, kCudaMostGridY),
                   ask(device, kCudaMostGridZ)};
  gpu.shared_bytes = ask(device, kCudaSharedBytesOnRequest);
  gpu.multiprocessors = ask(device, kCudaMultiprocessors);
  gpu.registers = ask(device, kCudaRegisters);
  gpu.resident_threads = ask(device, kCudaResidentThreads);
  return gpu;
}

DeviceInfo describe(int ordinal) {
  const int device = device_at(ordinal);
  std::array<char, 256> name{};
  check(cuda().device_name(name.data(), name.size() - 1, device), "name the device");
  size_t memory = 0;
  check(cuda().device_memory(&memory, device), "measure the device's memory");
  int version = 0;
  check(cuda().version(&version), "tell its version");

  DeviceInfo info{.gpu = limits_of(device),
                  .name = name.data(),
                  .driver = fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10),
                  .memory_bytes = static_cast<int64_t>(memory),
                  .cache_bytes = ask(device, kCudaCacheBytes)};
  info.gpu.ordinal = ordinal;
  return info;
}

/// Makes a context the thread's current one, and then puts back the caller's.
class Current {
 public:
  explicit Current(void* context) { check(cuda().push_context(context), "enter the context"); }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    void* context = nullptr;
    cuda().pop_context(&context);
  }
};

/// Releasing cannot fail in a way that anyone could mend, so its result is
/// dropped.
Handle own(void* context, void* handle, int (*release)(void*)) {
  return {handle, [context, release](void* owned) {
            if (cuda().push_context(context) != kCudaSuccess) return;
            release(owned);
            void* popped = nullptr;
            cuda().pop_context(&popped);
          }};
}

void* offset_by(void* memory, size_t offset) { return static_cast<std::byte*>(memory) + offset; }

class CudaDriver final : public Driver {
 public:
  CudaDriver(DeviceInfo info, void* context, Handle stream)
      : info_(std::move(info)), context_(context), stream_(std::move(stream)) {}

  const DeviceInfo& info() const override { return info_; }
  void* queue() const override { return stream_.get(); }

  int as_current(const std::function<int()>& action) const override {
    const Current current(context_);
    return action();
  }

  Handle allocate(size_t bytes) const override {
    void* memory = nullptr;
    call(fmt::format("allocate {} bytes", bytes), cuda().allocate, &memory, bytes);
    return own(context_, memory, cuda().release);
  }

  Handle slice(const Handle& memory, size_t offset, size_t /*bytes*/) const override {
    return {memory, offset_by(memory.get(), offset)};
  }

  void write(void* memory, size_t offset, std::span<const std::byte> from) const override {
    call("copy to the device", cuda().write, offset_by(memory, offset), from.data(), from.size(),
         queue());
    synchronize();
  }

  void read(void* memory, size_t offset, std::span<std::byte> to) const override {
    call("copy from the device", cuda().read, to.data(), offset_by(memory, offset), to.size(),
         queue());
    synchronize();
  }

  void fill(void* memory, size_t bytes, std::byte value) const override {
    call("fill memory", cuda().fill, memory, static_cast<unsigned char>(value), bytes, queue());
  }

  void copy(void* to, void* from, size_t bytes) const override {
    call("copy on the device", cuda().copy, to, from, bytes, queue());
  }

  void synchronize() const override {
    call("finish the stream's work", cuda().synchronize_stream, queue());
  }

  Handle mark() const override {
    void* created = nullptr;
    call("make an event", cuda().create_event, &created, 0U);
    Handle event = own(context_, created, cuda().destroy_event);
    call("record an event", cuda().record_event, created, queue());
    return event;
  }

  double seconds_between(void* start, void* end) const override {
    call("finish the stream's work", cuda().synchronize_event, end);
    float milliseconds = 0;
    call("time the stream's work", cuda().elapsed_time, &milliseconds, start, end);
    return milliseconds / 1e3;
  }

 private:
  template <typename Function, typename... Arguments>
  void call(std::string_view action, Function function, Arguments... arguments) const {
    const Current current(context_);
    check(function(arguments...), action);
  }

  DeviceInfo info_;
  void* context_;
  Handle stream_;
};

GpuSurvey survey() {
  require_driver();
  GpuSurvey found;
  const int count = count_devices();
  if (count == 0) throw InputError("NVIDIA's driver finds no GPU");
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    try {
      found.devices.push_back(describe(ordinal));
    } catch (const Error& error) {
      found.missing.push_back(fmt::format("cannot use cuda:{}: {}", ordinal, error.what()));
    }
  }
  return found;
}

/// The primary context is kept for good: starting one takes a large part of a
/// second.
std::shared_ptr<Driver> open(const DeviceInfo& device) {
  void* context = nullptr;
  check(cuda().retain_primary_context(&context, device_at(device.gpu.ordinal)), "open the device");
  const Current current(context);
  void* stream = nullptr;
  check(cuda().create_stream(&stream, 0), "make a stream");
  return std::make_shared<CudaDriver>(device, context, own(context, stream, cuda().destroy_stream));
}

std::shared_ptr<Driver> borrow(void* stream) {
  require_driver();
  void* context = nullptr;
  check(strop_cuda_context(stream, &context), "find the stream's context");
  const Current current(context);
  int device = 0;
  check(cuda().current_device(&device), "find the stream's device");
  int ordinal = 0;
  while (device_at(ordinal) != device) ++ordinal;
  return std::make_shared<CudaDriver>(describe(ordinal), context, unowned(stream));
}

}  // namespace

Platform cuda_platform() { return {survey, open, borrow}; }

}  // namespace strop
