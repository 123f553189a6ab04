// The test double of CUDA's driver library: two emulated devices, sm_80 and sm_90. It has no clock.
// Like many virtual GPUs, the second has no memory pools. A capture makes no graph: its work is
// done at once, and only its rules are kept.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "tests/emulator/context.h"

namespace strop::emulator {
namespace {

using Kind = Context::Kind;

/// The driver's API has no handle for all this, so it is global, as in the real one.
struct Driver {
  std::mutex mutex;
  pid_t process = 0;  ///< That called cuInit. A driver does not survive a fork.
  std::array<Context, 2> contexts{Context(0, 80), Context(1, 90)};
  std::set<std::string> messages;        ///< They live for ever.
  std::map<const void*, bool> captures;  ///< By stream: whether it is still valid.
};

/// Never destroyed, as libraries call it while the process exits.
Driver& driver() {
  static auto* const kDriver = new Driver;
  return *kDriver;
}

thread_local std::array<Context*, 16> context_stack;
thread_local size_t stack_depth = 0;
thread_local Result last_result = Result::Success;
thread_local const char* last_message = nullptr;

constexpr int kRelaxedCapture = 2;
thread_local int capture_mode = 0;

/// That of the double of NVRTC.
constexpr int kLatestRelease = 13000;

/// A test may set an earlier one, or 0 for the toolkit's stub.
int release() {
  const char* chosen = std::getenv("STROP_EMULATED_RELEASE");
  return chosen != nullptr ? std::stoi(chosen) : kLatestRelease;
}

void forbid_in_capture() {
  for (auto& [stream, is_valid] : driver().captures) is_valid = false;
  require(driver().captures.empty(), Result::CaptureUnsupported, "a stream is capturing");
}

/// What the driver's manual calls potentially unsafe.
void forbid_in_strict_capture() {
  if (capture_mode != kRelaxedCapture) forbid_in_capture();
}

bool has_pools(const Context& context) { return context.device() == 0; }

Result answer(const std::function<void()>& work) {
  const std::scoped_lock lock(driver().mutex);
  try {
    require(driver().process == getpid(), Result::NotInitialized, "cuInit has not been called");
    work();
    return Result::Success;
  } catch (const Refusal& refusal) {
    last_message = driver().messages.insert(refusal.cause).first->c_str();
    return last_result = refusal.result;
  }
}

Context& current() {
  require(stack_depth > 0, Result::InvalidContext, "no context is current");
  return *context_stack.at(stack_depth - 1);
}

Result in_context(const std::function<void(Context&)>& work) {
  return answer([&] {
    current().require_health();
    work(current());
  });
}

/// Null, CU_STREAM_LEGACY or CU_STREAM_PER_THREAD.
bool is_default(const void* stream) { return reinterpret_cast<uintptr_t>(stream) <= 2; }

Result on_stream(const void* stream, const std::function<void(Context&)>& work) {
  return in_context([&](Context& context) {
    if (!is_default(stream)) context.require_own(stream, Kind::Stream);
    work(context);
  });
}

Context& context_of(int device) {
  require(device >= 0 && device < std::ssize(driver().contexts), Result::InvalidDevice,
          "there is no such device");
  return driver().contexts.at(device);
}

Context& checked(Context* handle) {
  require(handle == &context_of(0) || handle == &context_of(1), Result::InvalidContext,
          "it is not a context");
  return *handle;
}

Context& owner_of(const void* handle, Kind kind) {
  for (Context& context : driver().contexts) {
    if (context.owns(handle, kind)) return context;
  }
  throw Refusal{Result::InvalidHandle, "it is not a handle of any context"};
}

Context& context_of_stream(const void* stream) {
  return is_default(stream) ? current() : owner_of(stream, Kind::Stream);
}

void synchronize(const Context& context) {
  context.synchronize();
  context.require_health();
}

/// By CUdevice_attribute.
int attribute_of(const Context& context, int attribute) {
  switch (attribute) {
    case 1: return 1024;  // Threads in a block.
    case 2: return kMostBlock.x;
    case 3: return kMostBlock.y;
    case 4: return kMostBlock.z;
    case 5: return kMostGrid.x;
    case 6: return kMostGrid.y;
    case 7: return kMostGrid.z;
    case 16: return 108;                      // Multiprocessors.
    case 33: return 0x3a + context.device();  // The PCI bus, and then the slot on it.
    case 34: return 0;
    case 38: return 1 << 20;  // Bytes of L2.
    case 39: return 2048;     // Threads in a multiprocessor.
    case 50: return 0;        // The PCI domain.
    case 75: return context.architecture() / 10;
    case 76: return context.architecture() % 10;
    case 82: return 64 << 10;  // Registers in a multiprocessor.
    case 97: return static_cast<int>(context.most_shared_bytes());
    case 115: return has_pools(context) ? 1 : 0;
    default: throw Refusal{Result::InvalidValue, "the double lacks that attribute"};
  }
}

/// How CUmemPoolProps begins.
struct PoolProperties {
  int allocation_type;
  int handle_types;
  int location_type;
  int device;
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

Result cuInit(unsigned flags) {
  if (release() == 0) return Result::StubLibrary;
  static std::once_flag once;
  std::call_once(once, [] { driver().process = getpid(); });
  return answer([&] { require(flags == 0, Result::InvalidValue, "the flags must be 0"); });
}

Result cuDriverGetVersion(int* version) {
  *version = release();
  return *version != 0 ? Result::Success : Result::StubLibrary;
}

/// For this thread's latest failure, it tells the cause.
Result cuGetErrorString(Result result, const char** text) {
  const bool is_latest = result == last_result && last_message != nullptr;
  *text = is_latest ? last_message : "an error of the emulated driver";
  return Result::Success;
}

Result cuDeviceGetCount(int* count) {
  return answer([&] { *count = std::ssize(driver().contexts); });
}

Result cuDeviceGet(int* device, int ordinal) {
  return answer([&] { *device = context_of(ordinal).device(); });
}

Result cuDeviceGetName(char* name, int length, int device) {
  return answer([&] {
    require(length > 0, Result::InvalidValue, "there is no room for a name");
    *fmt::format_to_n(name, length - 1, "Emulated sm_{}", context_of(device).architecture()).out =
        0;
  });
}

Result cuDeviceGetAttribute(int* value, int attribute, int device) {
  return answer([&] { *value = attribute_of(context_of(device), attribute); });
}

Result cuDeviceTotalMem_v2(size_t* bytes, int device) {
  return answer([&] {
    context_of(device);
    *bytes = kMemoryBytes;
  });
}

Result cuDevicePrimaryCtxRetain(Context** context, int device) {
  return answer([&] { *context = &context_of(device); });
}

Result cuCtxGetCurrent(Context** context) {
  return answer([&] { *context = stack_depth == 0 ? nullptr : &current(); });
}

Result cuCtxPushCurrent_v2(Context* context) {
  return answer([&] {
    context_stack.at(stack_depth) = &checked(context);
    ++stack_depth;
  });
}

Result cuCtxPopCurrent_v2(Context** context) {
  return answer([&] {
    Context* popped = &current();
    --stack_depth;
    if (context != nullptr) *context = popped;
  });
}

Result cuCtxGetDevice(int* device) {
  return answer([&] { *device = current().device(); });
}

Result cuCtxGetId(Context* context, unsigned long long* id) {
  return answer([&] { *id = 1 + (context == nullptr ? current() : checked(context)).device(); });
}

Result cuCtxSynchronize() {
  return answer([&] {
    forbid_in_capture();
    synchronize(current());
  });
}

Result cuStreamCreate(void** stream, unsigned flags) {
  return in_context([&](Context& context) {
    require(flags <= 1, Result::InvalidValue, "unknown flags");
    *stream = context.create(Kind::Stream);
  });
}

Result cuStreamDestroy_v2(void* stream) {
  return answer([&] { owner_of(stream, Kind::Stream).destroy(stream, Kind::Stream); });
}

Result cuStreamGetCtx(void* stream, Context** context) {
  return answer([&] { *context = &context_of_stream(stream); });
}

Result cuStreamSynchronize(void* stream) {
  return answer([&] {
    if (driver().captures.contains(stream)) forbid_in_capture();
    forbid_in_strict_capture();
    synchronize(context_of_stream(stream));
  });
}

Result cuStreamBeginCapture_v2(void* stream, int mode) {
  return answer([&] {
    require(mode == 0, Result::NotSupported, "the double captures only in the global mode");
    owner_of(stream, Kind::Stream);
    driver().captures[stream] = true;
  });
}

Result cuStreamEndCapture(void* stream, void** /*graph*/) {
  return answer([&] {
    const auto capture = driver().captures.extract(stream);
    require(capture && capture.mapped(), Result::CaptureInvalidated, "the capture was spoiled");
  });
}

Result cuStreamIsCapturing(void* stream, int* status) {
  return answer([&] {
    context_of_stream(stream);
    *status = driver().captures.contains(stream) ? 1 : 0;
  });
}

Result cuThreadExchangeStreamCaptureMode(int* mode) {
  return answer([&] { std::swap(*mode, capture_mode); });
}

Result cuModuleLoadData(void** module, const char* image) {
  return in_context([&](Context& context) {
    forbid_in_strict_capture();
    require(release() >= kLatestRelease, Result::UnsupportedPtxVersion, "an unsupported toolchain");
    *module = context.load(image);
  });
}

Result cuModuleUnload(void* module) {
  return in_context([&](Context& context) { context.unload(module); });
}

Result cuModuleGetFunction(void** function, void* module, const char* name) {
  return in_context([&](Context& context) { *function = context.find_function(module, name); });
}

Result cuFuncSetAttribute(void* function, int attribute, int value) {
  constexpr int kMostDynamicSharedBytes = 8;
  return in_context([&](Context& context) {
    require(attribute == kMostDynamicSharedBytes, Result::InvalidValue,
            "the double lacks that attribute");
    context.allow_shared_bytes(function, value);
  });
}

Result cuLaunchKernel(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                      void* stream, void** parameters, void** extra) {
  return on_stream(stream, [&](Context& context) {
    require(extra == nullptr, Result::NotSupported, "the double takes no `extra`");
    context.launch(function, {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes},
                   parameters);
  });
}

Result cuMemAlloc_v2(uintptr_t* address, size_t size) {
  return in_context([&](Context& context) {
    forbid_in_strict_capture();
    *address = context.allocate(size);
  });
}

Result cuMemFree_v2(uintptr_t address) {
  return in_context([&](Context& context) { context.free(address); });
}

Result cuMemcpyHtoDAsync_v2(uintptr_t to, const void* from, size_t size, void* stream) {
  return on_stream(stream, [&](Context& context) {
    if (size > 0) context.copy(context.find_bytes(to, size), from, size);
  });
}

/// To pageable memory, it returns only once it is done.
Result cuMemcpyDtoHAsync_v2(void* to, uintptr_t from, size_t size, void* stream) {
  return on_stream(stream, [&](Context& context) {
    context.synchronize();
    if (size > 0) context.copy(to, context.find_bytes(from, size), size);
  });
}

Result cuMemcpyDtoDAsync_v2(uintptr_t to, uintptr_t from, size_t size, void* stream) {
  return on_stream(stream, [&](Context& context) {
    if (size > 0) context.copy(context.find_bytes(to, size), context.find_bytes(from, size), size);
  });
}

Result cuMemsetD8Async(uintptr_t to, unsigned char value, size_t size, void* stream) {
  return on_stream(stream, [&](Context& context) {
    if (size > 0) context.fill(context.find_bytes(to, size), std::byte{value}, size);
  });
}

Result cuMemPoolCreate(void** pool, const PoolProperties* properties) {
  return answer([&] {
    require(properties->allocation_type == 1 && properties->location_type == 1,
            Result::InvalidValue, "a pool is of pinned memory on a device");
    require(has_pools(context_of(properties->device)), Result::NotSupported, "it has no pools");
    forbid_in_strict_capture();
    *pool = context_of(properties->device).create(Kind::Pool);
  });
}

Result cuMemPoolSetAttribute(void* pool, int attribute, void* value) {
  constexpr int kReleaseThreshold = 4;
  return answer([&] {
    owner_of(pool, Kind::Pool);
    require(attribute == kReleaseThreshold && value != nullptr, Result::InvalidValue,
            "the double lacks that attribute");
  });
}

Result cuMemAllocFromPoolAsync(uintptr_t* address, size_t size, void* pool, void* stream) {
  return on_stream(stream, [&](Context& context) {
    context.require_own(pool, Kind::Pool);
    *address = context.allocate(size);
  });
}

Result cuMemFreeAsync(uintptr_t address, void* stream) {
  return on_stream(stream, [&](Context& context) {
    require(has_pools(context), Result::NotSupported, "it has no pools");
    context.free(address);
  });
}

Result cuEventCreate(void** event, unsigned /*flags*/) {
  return in_context([&](Context& context) { *event = context.create(Kind::Event); });
}

Result cuEventRecord(void* event, void* stream) {
  return on_stream(stream, [&](Context& context) { context.require_own(event, Kind::Event); });
}

Result cuEventSynchronize(void* event) {
  return answer([&] { synchronize(owner_of(event, Kind::Event)); });
}

Result cuEventElapsedTime(float* /*milliseconds*/, void* /*start*/, void* /*end*/) {
  return answer([] { throw Refusal{Result::NotSupported, "an emulated device has no clock"}; });
}

Result cuEventDestroy_v2(void* event) {
  return answer([&] { owner_of(event, Kind::Event).destroy(event, Kind::Event); });
}

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

}  // namespace strop::emulator
