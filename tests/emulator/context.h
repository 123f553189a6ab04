#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <string>

#include "tests/emulator/grid.h"
#include "tests/emulator/pages.h"

namespace strop::emulator {

/// The values of CUresult that the double gives.
enum class Result : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  NotInitialized = 3,
  StubLibrary = 34,
  InvalidDevice = 101,
  InvalidImage = 200,
  InvalidContext = 201,
  NoBinaryForGpu = 209,
  InvalidPtx = 218,
  UnsupportedPtxVersion = 222,
  InvalidHandle = 400,
  NotFound = 500,
  LaunchFailed = 719,
  NotSupported = 801,
  CaptureUnsupported = 900,
  CaptureInvalidated = 901,
};

/// Thrown by a call that the driver would fail.
struct Refusal {
  Result result;
  std::string cause;
};

inline void require(bool condition, Result result, const char* cause) {
  if (!condition) throw Refusal{result, cause};
}

constexpr Dim3 kMostBlock{1024, 1024, 64};
constexpr Dim3 kMostGrid{INT32_MAX, 65535, 65535};
constexpr size_t kMemoryBytes = size_t{2} << 30;

/// The primary context of an emulated device, and all that belongs to it. Work is done at once, but
/// like a GPU's, a kernel's fault or hang shows only in later calls.
class Context {
 public:
  enum class Kind : uint8_t { Stream, Event, Pool };

  Context(int device, int architecture) : device_(device), architecture_(architecture) {}

  int device() const { return device_; }
  int architecture() const { return architecture_; }
  size_t most_shared_bytes() const { return (architecture_ == 80 ? 163 : 227) << 10; }

  /// Throws the fault of an earlier kernel, as every call that follows one does.
  void require_health() const;
  void synchronize() const;

  void* create(Kind kind) { return &objects_.emplace_back(kind); }
  bool owns(const void* handle, Kind kind) const;
  void require_own(const void* handle, Kind kind) const;
  void destroy(const void* handle, Kind kind);

  uintptr_t allocate(size_t size);
  void free(uintptr_t address);
  void copy(void* to, const void* from, size_t size) const;
  void fill(void* to, std::byte value, size_t size) const;

  /// The bytes of device memory at that address. Only `copy`, `fill` and kernels may touch them.
  void* find_bytes(uintptr_t address, size_t size) const;

  void* load(const char* image);
  void unload(const void* module);
  void* find_function(const void* module, const std::string& name);
  void allow_shared_bytes(const void* function, int bytes);
  void launch(const void* function, const GridShape& shape, void** parameters);

 private:
  struct Function {
    const HostKernel* kernel = nullptr;
    size_t most_shared_bytes = 48 << 10;
  };
  struct Loaded {
    Module module;
    std::map<std::string, Function> functions;
  };

  std::list<Loaded>::iterator find_module(const void* handle);
  Function& function_of(const void* handle);
  void with_memory_open(const std::function<void()>& work) const;

  int device_;
  int architecture_;
  std::string fault_;
  bool hangs_ = false;
  std::list<Kind> objects_;
  std::list<Pages> allocations_;
  std::list<Loaded> modules_;
};

}  // namespace strop::emulator
