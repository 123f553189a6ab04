// The double of the driver must refuse what the real one would, or it proves nothing about callers.

#include <dlfcn.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "tests/emulator/devices.h"
#include "tests/emulator/image.h"
#include "tests/property/trial.h"

namespace strop {
namespace {

/// Calls the driver by name, and keeps the numbers that it returns.
class Calls {
 public:
  Calls() {
    use_emulated_cuda();
    library_ = dlopen("libcuda.so.1", RTLD_NOW);
  }

  template <typename... Arguments>
  int call(const char* name, Arguments... arguments) const {
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name))(arguments...);
  }

  void note(const char* name, auto... arguments) {
    results += fmt::format("{} ", call(name, arguments...));
  }

  void enter(int device) const {
    void* context = nullptr;
    call("cuInit", 0);
    call("cuDevicePrimaryCtxRetain", &context, device);
    call("cuCtxPushCurrent_v2", context);
  }

  void* load(const std::string& format) {
    const emulator::Image image{format, 80,
                                "extern \"C\" __global__ void __launch_bounds__(64) idle() {}"};
    void* module = nullptr;
    void* function = nullptr;
    note("cuModuleLoadData", &module, image.text().c_str());
    call("cuModuleGetFunction", &function, module, "idle");
    return function;
  }

  void launch(void* function, unsigned grid_y = 1, unsigned threads = 1, unsigned shared = 0) {
    void* none = nullptr;
    note("cuLaunchKernel", function, 1, grid_y, 1, threads, 1, 1, shared, none, none, none);
  }

  std::string results;

 private:
  void* library_;
};

std::string results_of(void (*script)(Calls&)) {
  return run_isolated([&] {
    Calls calls;
    script(calls);
    return calls.results;
  });
}

TEST(DriverDouble, WantsAContextAndBytesThatExist) {
  EXPECT_EQ(results_of([](Calls& driver) {
              void* memory = nullptr;
              driver.note("cuMemAlloc_v2", &memory, size_t{8});
              driver.call("cuInit", 0);
              driver.note("cuMemAlloc_v2", &memory, size_t{8});
              driver.enter(0);
              driver.note("cuMemAlloc_v2", &memory, size_t{0});
              driver.note("cuMemAlloc_v2", &memory, size_t{8});
              driver.note("cuMemsetD8Async", memory, 0, size_t{8}, nullptr);
              driver.note("cuMemsetD8Async", memory, 0, size_t{9}, nullptr);
              driver.note("cuMemsetD8Async", memory, 0, size_t{8}, &memory);
            }),
            "3 201 1 0 0 1 400 ");
}

TEST(DriverDouble, HoldsALaunchToItsLimits) {
  EXPECT_EQ(results_of([](Calls& driver) {
              driver.enter(0);
              void* function = driver.load("cubin");
              driver.launch(function, 0);
              driver.launch(function, 65536);
              driver.launch(function, 1, 65);
              driver.launch(function, 1, 64, 50'000);
              driver.note("cuFuncSetAttribute", function, 8, 200'000);
              driver.note("cuFuncSetAttribute", function, 8, 50'000);
              driver.launch(function, 1, 64, 50'000);
              driver.enter(1);
              driver.launch(function);
              driver.load("cubin");
              driver.load("ptx");
            }),
            "0 1 1 1 1 1 0 0 400 209 0 ");
}

TEST(DriverDouble, NeverYieldsATime) {
  EXPECT_EQ(results_of([](Calls& driver) {
              driver.enter(0);
              void* event = nullptr;
              float milliseconds = 0;
              driver.note("cuEventCreate", &event, 0);
              driver.note("cuEventRecord", event, nullptr);
              driver.note("cuEventElapsedTime", &milliseconds, event, event);
            }),
            "0 0 801 ");
}

TEST(DriverDouble, AFaultShowsLateAndStaysInItsContext) {
  const Mishap fault(Mishap::Fault);
  fault.arm();
  EXPECT_EQ(results_of([](Calls& driver) {
              for (const int device : {0, 1}) {
                driver.enter(device);
                void* function = driver.load("ptx");
                driver.launch(function);
                driver.note("cuCtxSynchronize");
                driver.launch(function);
              }
            }),
            "0 0 719 719 0 0 0 0 ");
}

TEST(DriverDouble, HangsWhenToldTo) {
  const Mishap hang(Mishap::Hang);
  hang.arm();
  EXPECT_EQ(results_of([](Calls& driver) {
              driver.enter(0);
              driver.launch(driver.load("cubin"));
              ualarm(200'000, 0);
              driver.note("cuCtxSynchronize");
            }),
            fmt::format("it died: {}", strsignal(SIGALRM)));
}

}  // namespace
}  // namespace strop
