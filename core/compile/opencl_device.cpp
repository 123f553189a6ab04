#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/compile/driver.h"
#include "core/runtime/opencl_driver.h"
#include "core/support/error.h"

namespace strop {
namespace {

constexpr uint64_t kAllTypes = 0xFFFFFFFF;

const StropOpenClDriver& cl() { return *strop_opencl_driver(); }

void check(int error, std::string_view action) {
  if (error != kClSuccess) throw Error("OpenCL cannot {}: error {}", action, error);
}

void require_loader() {
  if (const char* missing = cl().missing) {
    throw InputError("cannot find {}: OpenCL needs an ICD loader, such as `ocl-icd-libopencl1`",
                     missing);
  }
}

using InfoFunction = int (*)(void*, uint32_t, size_t, void*, size_t*);

template <typename Value>
Value ask(InfoFunction function, void* subject, uint32_t query) {
  Value value{};
  check(function(subject, query, sizeof(Value), static_cast<void*>(&value), nullptr),
        fmt::format("answer the query {:#x}", query));
  return value;
}

template <typename Element>
std::vector<Element> ask_list(InfoFunction function, void* subject, uint32_t query) {
  size_t bytes = 0;
  int error = function(subject, query, 0, nullptr, &bytes);
  std::vector<Element> list(bytes / sizeof(Element));
  if (error == kClSuccess) error = function(subject, query, bytes, list.data(), nullptr);
  check(error, fmt::format("answer the query {:#x}", query));
  return list;
}

std::string ask_text(InfoFunction function, void* subject, uint32_t query) {
  const std::vector<char> text = ask_list<char>(function, subject, query);
  return {text.begin(), std::ranges::find(text, '\0')};
}

/// Calls a function that returns a new object and takes, last, where to put its
/// error.
template <typename Function, typename... Arguments>
Handle create(std::string_view action, int (*release)(void*), Function function,
              Arguments... arguments) {
  int error = kClSuccess;
  void* object = function(arguments..., &error);
  check(error, action);
  return {object, release};
}

/// Having none is an error to OpenCL, and an empty list here.
std::vector<void*> enumerate(const std::function<int(uint32_t, void**, uint32_t*)>& get) {
  uint32_t count = 0;
  if (get(0, nullptr, &count) != kClSuccess || count == 0) return {};
  std::vector<void*> handles(count);
  check(get(count, handles.data(), nullptr), "list its devices");
  return handles;
}

bool is_processor(void* device) {
  return (ask<uint64_t>(cl().device_info, device, kClDeviceType) & kClProcessorType) != 0;
}

/// By ordinal. Processors come last, so that plain `opencl` is a GPU if there
/// is one.
std::vector<void*> all_devices() {
  std::vector<void*> devices;
  std::vector<void*> processors;
  for (void* platform : enumerate(cl().get_platforms)) {
    for (void* device : enumerate(std::bind_front(cl().get_devices, platform, kAllTypes))) {
      (is_processor(device) ? processors : devices).push_back(device);
    }
  }
  devices.insert(devices.end(), processors.begin(), processors.end());
  return devices;
}

template <typename Value>
int64_t number(void* device, uint32_t query) {
  return static_cast<int64_t>(ask<Value>(cl().device_info, device, query));
}

Gpu limits_of(void* device, int ordinal) {
  Gpu gpu{.api = GpuApi::OpenCl, .ordinal = ordinal};
  gpu.most_threads = number<size_t>(device, kClMostThreads);
  const std::vector<int64_t> block = ask_list<int64_t>(cl().device_info, device, kClMostBlock);
  for (size_t axis = 0; axis < 3; ++axis) {
    gpu.most_block.at(axis) = axis < block.size() ? block[axis] : 1;
  }
  gpu.shared_bytes = number<uint64_t>(device, kClSharedBytes);
  gpu.float64 = number<uint64_t>(device, kClFloat64Features) != 0;
  gpu.multiprocessors = static_cast<int>(number<uint32_t>(device, kClComputeUnits));
  gpu.resident_threads = std::max(gpu.resident_threads, gpu.most_threads);
  gpu.is_processor = is_processor(device);
  return gpu;
}

/// Older devices are still listed, as Mesa's are, and lack calls that the loader then makes
/// blindly.
void require_usable(void* device) {
  const std::string version = ask_text(cl().device_info, device, kClDeviceVersion);
  if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1")) {
    throw InputError("the device has {}, and Strop needs 1.2", version);
  }
  if (number<uint32_t>(device, kClHasCompiler) == 0) throw InputError("the device has no compiler");
}

DeviceInfo describe(void* device, int ordinal) {
  require_usable(device);
  void* platform = ask<void*>(cl().device_info, device, kClDevicePlatform);
  return {.gpu = limits_of(device, ordinal),
          .name = ask_text(cl().device_info, device, kClDeviceName),
          .driver = ask_text(cl().platform_info, platform, kClPlatformName) + " " +
                    ask_text(cl().device_info, device, kClDriverVersion),
          .memory_bytes = number<uint64_t>(device, kClMemoryBytes),
          .cache_bytes = number<uint64_t>(device, kClCacheBytes),
          .alignment = std::max<int64_t>(1, number<uint32_t>(device, kClAlignmentBits) / 8)};
}

class OpenClDriver final : public Driver {
 public:
  OpenClDriver(DeviceInfo info, Handle context, Handle queue)
      : info_(std::move(info)), context_(std::move(context)), queue_(std::move(queue)) {}

  const DeviceInfo& info() const override { return info_; }
  void* queue() const override { return queue_.get(); }
  int as_current(const std::function<int()>& action) const override { return action(); }

  Handle allocate(size_t bytes) const override {
    return create(fmt::format("allocate {} bytes", bytes), cl().release_buffer, cl().create_buffer,
                  context_.get(), kClReadWrite, bytes, nullptr);
  }

  /// A sub-buffer keeps its parent alive, and cannot be a parent itself.
  Handle slice(const Handle& memory, size_t offset, size_t bytes) const override {
    void* parent = ask<void*>(cl().buffer_info, memory.get(), kClParentBuffer);
    if (parent != nullptr) offset += ask<size_t>(cl().buffer_info, memory.get(), kClBufferOffset);
    const std::array region{offset, bytes};
    return create("slice a buffer", cl().release_buffer, cl().create_sub_buffer,
                  parent != nullptr ? parent : memory.get(), 0, kClRegion, region.data());
  }

  void write(void* memory, size_t offset, std::span<const std::byte> from) const override {
    enqueue("copy to the device", cl().write, memory, kClBlocking, offset, from.size(),
            from.data());
    synchronize();
  }

  void read(void* memory, size_t offset, std::span<std::byte> to) const override {
    enqueue("copy from the device", cl().read, memory, kClBlocking, offset, to.size(), to.data());
  }

  void fill(void* memory, size_t bytes, std::byte value) const override {
    enqueue("fill memory", cl().fill, memory, &value, sizeof value, 0, bytes);
  }

  void copy(void* to, void* from, size_t bytes) const override {
    enqueue("copy on the device", cl().copy, from, to, 0, 0, bytes);
  }

  void synchronize() const override { check(cl().finish(queue()), "finish the queue's work"); }

  /// PoCL compiles a launch on a thread of its own, which crashes if the process exits meanwhile.
  /// A borrowed queue may be gone, and is its owner's to wait for.
  void settle() const noexcept override {
    if (queue_.use_count() > 0) cl().finish(queue());
  }

  Handle mark() const override {
    void* event = nullptr;
    check(cl().marker(queue(), 0, nullptr, &event), "record an event");
    return {event, cl().release_event};
  }

  double seconds_between(void* start, void* end) const override {
    synchronize();
    const int64_t nanoseconds = ask<int64_t>(cl().event_time, end, kClCommandEnd) -
                                ask<int64_t>(cl().event_time, start, kClCommandEnd);
    return static_cast<double>(nanoseconds) / 1e9;
  }

 private:
  /// The barrier is for a borrowed queue, which may run commands out of order.
  template <typename Function, typename... Arguments>
  void enqueue(std::string_view action, Function function, Arguments... arguments) const {
    check(cl().barrier(queue(), 0, nullptr, nullptr), action);
    check(function(queue(), arguments..., 0, nullptr, nullptr), action);
  }

  DeviceInfo info_;
  Handle context_;
  Handle queue_;
};

GpuSurvey survey() {
  require_loader();
  GpuSurvey found;
  const std::vector<void*> devices = all_devices();
  for (int ordinal = 0; ordinal < std::ssize(devices); ++ordinal) {
    try {
      found.devices.push_back(describe(devices[ordinal], ordinal));
    } catch (const Error& error) {
      found.missing.push_back(fmt::format("cannot use opencl:{}: {}", ordinal, error.what()));
    }
  }
  if (devices.empty()) {
    throw InputError(
        "OpenCL finds no device: install the ICD of your GPU's maker, or `pocl-opencl-icd` to run "
        "on the processor");
  }
  return found;
}

std::shared_ptr<Driver> open(const DeviceInfo& info) {
  void* device = all_devices().at(info.gpu.ordinal);
  Handle context = create("open the device", cl().release_context, cl().create_context, nullptr, 1,
                          &device, nullptr, nullptr);
  Handle queue = create("make a queue", cl().release_queue, cl().create_queue, context.get(),
                        device, kClProfiling);
  return std::make_shared<OpenClDriver>(info, std::move(context), std::move(queue));
}

/// Part of a device has the ordinal of the whole.
int ordinal_of(void* device) {
  const std::vector<void*> devices = all_devices();
  for (; device != nullptr; device = ask<void*>(cl().device_info, device, kClParentDevice)) {
    const auto found = std::ranges::find(devices, device);
    if (found != devices.end()) return static_cast<int>(found - devices.begin());
  }
  throw InputError("the OpenCL queue is on a device that the ICD loader does not list");
}

std::shared_ptr<Driver> borrow(void* queue) {
  require_loader();
  if (queue == nullptr) throw InputError("the OpenCL queue is null");
  void* device = ask<void*>(cl().queue_info, queue, kClQueueDevice);
  void* context = ask<void*>(cl().queue_info, queue, kClQueueContext);
  return std::make_shared<OpenClDriver>(describe(device, ordinal_of(device)), unowned(context),
                                        unowned(queue));
}

}  // namespace

Platform opencl_platform() { return {survey, open, borrow}; }

}  // namespace strop
