// What needs no device: launch plans, the real NVRTC, and saying what a machine lacks.

#include <cstring>
#include <map>

#include "core/compile/device.h"
#include "core/compile/gpu_code.h"
#include "core/compile/gpus.h"
#include "core/compile/launch_plan.h"
#include "core/compile/nvrtc.h"
#include "core/runtime/gpu.h"
#include "core/runtime/runtime.h"
#include "core/support/process.h"
#include "core/support/text.h"
#include "tests/emulator/devices.h"
#include "tests/export/export_fixture.h"

namespace strop {
namespace {

using testing::ElementsAre;
using testing::ExitedWithCode;

constexpr Var kA{0};
constexpr Var kB{1};

Stmt launch_of(const Index& blocks) {
  return make_stmt(Launch{.grid = {blocks, 1, 1}, .body = block({})});
}

/// The status for the sizes a and b, and then each launch's blocks if that is STROP_OK.
std::vector<int64_t> settle(const Stmt& body, size_t launches, int64_t a, int64_t b) {
  const Function function{.sizes = {kA, kB}, .requirements = {Index(kA) - 1}, .body = body};
  const std::string object =
      make_launch_plan(function, Gpu{}, std::vector<GpuEntry>(launches), "", "");
  const std::array sizes{a, b};
  int64_t grids[4][3] = {};
  int64_t bytes[2] = {};
  std::vector<int64_t> result{strop_settle_plan(reinterpret_cast<const StropPlan*>(object.data()),
                                                sizes.data(), grids, bytes)};
  for (size_t i = 0; i < launches && result[0] == STROP_OK; ++i) result.push_back(grids[i][0]);
  return result;
}

TEST(LaunchPlan, DividesTowardMinusInfinityAndByZero) {
  const Stmt body =
      block({launch_of(floor_div(-Index(kA), kB) + 100), launch_of(floor_mod(-Index(kA), kB) + 100),
             launch_of(min(kA, kB) + (max(kA, kB) * 10)), launch_of(Index(kA) * kB)});
  EXPECT_THAT(settle(body, 4, 7, 3), ElementsAre(STROP_OK, 97, 102, 73, 21));
  EXPECT_THAT(settle(body, 4, 7, 0), ElementsAre(STROP_OK, 100, 100, 70, 0));
}

TEST(LaunchPlan, TakesOneSideOfEachBranch) {
  const Stmt body = if_then(Index(kA) - 5, if_then(Index(kB) - 5, launch_of(1), launch_of(2)),
                            launch_of(Index(kB) * kB));
  EXPECT_THAT(settle(body, 3, 5, 5), ElementsAre(STROP_OK, 1, 0, 0));
  EXPECT_THAT(settle(body, 3, 5, 4), ElementsAre(STROP_OK, 0, 2, 0));
  EXPECT_THAT(settle(body, 3, 4, 5), ElementsAre(STROP_OK, 0, 0, 25));
  EXPECT_THAT(settle(body, 3, 5, INT64_MAX), ElementsAre(STROP_OK, 1, 0, 0));
}

TEST(LaunchPlan, RefusesSizesThatItCannotServe) {
  const Stmt body = launch_of(Index(kA) * kB);
  EXPECT_THAT(settle(body, 1, 1, INT32_MAX), ElementsAre(STROP_OK, INT32_MAX));
  EXPECT_THAT(settle(body, 1, 2, 1 << 30), ElementsAre(STROP_GRID_TOO_LARGE));
  EXPECT_THAT(settle(body, 1, 2, INT64_MAX), ElementsAre(STROP_BAD_SIZE));
  EXPECT_THAT(settle(body, 1, 0, 1), ElementsAre(STROP_SIZE_MISMATCH));
}

/// Libraries are opened once, so each of these tests runs in a new process, and prints its result.
class NewProcess : public testing::Test {
 protected:
  NewProcess() {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    unsetenv("STROP_NVRTC");
    const char* path = std::getenv("LD_LIBRARY_PATH");
    const std::string doubles = std::filesystem::path(STROP_CUDA_DOUBLE).parent_path();
    if (path != nullptr && std::strstr(path, doubles.c_str()) != nullptr) {
      unsetenv("LD_LIBRARY_PATH");
    }
  }

  [[noreturn]] static void finish(const std::string& result) {
    std::fputs(result.c_str(), stderr);
    std::_Exit(0);
  }
};

std::string missing_with(GpuApi api, const char* variable, const char* value) {
  setenv(variable, value, 1);
  return join(survey_gpus(api).missing, "\n");
}

TEST_F(NewProcess, SaysWhatIsMissing) {
  EXPECT_EXIT(finish(missing_with(GpuApi::Cuda, "CUDA_VISIBLE_DEVICES", "-1")), ExitedWithCode(0),
              "NVIDIA's driver");
  EXPECT_EXIT(finish(missing_with(GpuApi::Cuda, "STROP_NVRTC", "/no/libnvrtc.so")),
              ExitedWithCode(0), "where STROP_NVRTC says it is: /no/libnvrtc.so");
  EXPECT_EXIT(finish(missing_with(GpuApi::OpenCl, "OCL_ICD_VENDORS", "/no/vendors")),
              ExitedWithCode(0), "no device.*pocl-opencl-icd");
}

/// With the double of the driver at that CUDA release, and the double of NVRTC 13.
std::string missing_beside_driver(const char* release) {
  use_emulated_cuda();
  return missing_with(GpuApi::Cuda, "STROP_EMULATED_RELEASE", release);
}

TEST_F(NewProcess, NamesADriverThatIsAStubOrTooOldForNvrtc) {
  EXPECT_EXIT(finish(missing_beside_driver("0")), ExitedWithCode(0), "the toolkit's stub$");
  EXPECT_EXIT(finish(missing_beside_driver("12080")), ExitedWithCode(0),
              "NVRTC 13.0 is too new .* of CUDA 12.*nvidia-cuda-nvrtc-cu12");
}

/// The major version of the NVRTC that is chosen, when a toolkit holds 11, 12 and 13.
std::string nvrtc_beside_driver(const char* release) {
  use_emulated_cuda();
  const TempFolder toolkit;
  std::filesystem::create_directory(toolkit / "lib64");
  for (const int major : {11, 12, 13}) {
    std::filesystem::copy_file(std::getenv("STROP_NVRTC"),
                               toolkit / fmt::format("lib64/libnvrtc.so.{}", major));
  }
  unsetenv("STROP_NVRTC");
  setenv("CUDA_HOME", toolkit.path().c_str(), 1);
  setenv("STROP_EMULATED_RELEASE", release, 1);
  return fmt::format("NVRTC {}", nvrtc_version().first);
}

TEST_F(NewProcess, ChoosesAnNvrtcWhoseCodeTheDriverLoads) {
  EXPECT_EXIT(finish(nvrtc_beside_driver("12040")), ExitedWithCode(0), "NVRTC 12");
  EXPECT_EXIT(finish(nvrtc_beside_driver("11080")), ExitedWithCode(0), "NVRTC 1[23]");
}

std::string copy_of_one_float(const char* target) {
  const Program program = program_of("def f(float(1) X) -> (Y) { Y(i) = X(i) }");
  return compile_for_gpu(program, {}, parse_target(target, 1)).object;
}

/// Why a kernel does not load, after `trouble`.
std::string load_after(void (*trouble)(const GpuKernel&)) {
  use_emulated_cuda();
  const std::string object = copy_of_one_float("cuda");
  const Device device(GpuApi::Cuda, 0);
  try {
    const GpuKernel first(object, device);
    trouble(first);
    const GpuKernel second(object, device);
  } catch (const Error& error) {
    return error.what();
  }
  return "it loaded";
}

void age_the_driver(const GpuKernel& /*kernel*/) { setenv("STROP_EMULATED_RELEASE", "12080", 1); }

void fault_the_context(const GpuKernel& kernel) {
  const Mishap fault(Mishap::Fault);
  fault.arm();
  kernel(std::array<void*, 2>{}, {});
}

TEST_F(NewProcess, TellsAnOldDriverFromAFaultedContext) {
  EXPECT_EXIT(finish(load_after(age_the_driver)), ExitedWithCode(0),
              "cannot run the kernel's code .*older than the NVRTC");
  EXPECT_EXIT(finish(load_after(fault_the_context)), ExitedWithCode(0),
              "driver reported an error .*a fault that the test ordered");
}

std::string refusal_of_architecture(int architecture) {
  use_real_nvrtc();
  try {
    compile_cuda("", architecture);
  } catch (const InputError& error) {
    return error.what();
  }
  return "it compiled";
}

TEST_F(NewProcess, NamesTheLatestArchitectureOfTheRealNvrtc) {
  EXPECT_EXIT(finish(refusal_of_architecture(990)), ExitedWithCode(0),
              "cannot compile for sm_990: .*`cuda:sm_[0-9]+` is the latest");
}

/// Oclgrind in place of the loader, behind a library that lists its device twice. The first time
/// that a device's version is read, it is 1.1. No launch finds the resources that it needs.
constexpr const char* kAwkwardOpenCl = R"(
  #define _GNU_SOURCE
  #include <CL/cl.h>
  #include <dlfcn.h>
  #include <string.h>
  #define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

  cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                        cl_device_id* devices, cl_uint* count) {
    for (cl_uint i = 0; i < room; ++i) REAL(clGetDeviceIDs)(platform, type, 1, devices + i, NULL);
    if (count) *count = 2;
    return CL_SUCCESS;
  }

  cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value,
                         size_t* size) {
    static int reads;
    const cl_int error = REAL(clGetDeviceInfo)(device, name, room, value, size);
    if (name == CL_DEVICE_VERSION && value && reads++ == 0) strcpy(value, "OpenCL 1.1");
    return error;
  }

  cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                                const size_t* offset, const size_t* threads, const size_t* block,
                                cl_uint count, const cl_event* earlier, cl_event* event) {
    return CL_OUT_OF_RESOURCES;
  })";

/// What is missing, and then what comes of a launch on the second device.
std::string try_awkward_opencl() {
  const TempFolder folder;
  write_file(folder / "loader.c", kAwkwardOpenCl);
  run_process({STROP_CC, "-w", "-shared", "-fPIC", folder / "loader.c", "-o", folder / "loader.so",
               "-Wl,-soname,libOpenCL.so.1,--no-as-needed", STROP_OCLGRIND_RUNTIME},
              [] { return false; });
  if (dlopen((folder / "loader.so").c_str(), RTLD_NOW) == nullptr) return dlerror();
  const std::string missing = join(survey_gpus(GpuApi::OpenCl).missing);
  const Device device(GpuApi::OpenCl, 1);
  const DeviceBuffer memory = device.allocate(sizeof(float));
  const GpuKernel kernel(copy_of_one_float("opencl"), device);
  return missing + "; " +
         strop_error_string(kernel(std::array{memory.handle(), memory.handle()}, {}));
}

TEST_F(NewProcess, PassesOverAnOldOpenClDeviceAndRefusesABlockThatDoesNotFit) {
  EXPECT_EXIT(finish(try_awkward_opencl()), ExitedWithCode(0),
              "^cannot use opencl:0: the device has OpenCL 1.1, .*; this GPU .* cannot run");
}

TEST(CudaTargets, HaveTheSharedMemoryOfTheirArchitecture) {
  const std::map<int, int> kibibytes{{75, 64},  {80, 163},  {86, 99},   {87, 163},  {89, 99},
                                     {90, 227}, {100, 227}, {103, 227}, {110, 227}, {120, 99}};
  for (const auto [architecture, most] : kibibytes) {
    EXPECT_EQ(cuda_gpu(architecture).shared_bytes, most << 10) << architecture;
  }
}

/// The registers and stack that NVRTC gives two kernels, of which one cannot keep its array.
std::string resources_of_two_kernels() {
  use_real_nvrtc();
  const CudaBinary binary = compile_cuda(R"(
      extern "C" __global__ void f(int* x) { x[0] = 1; }
      extern "C" __global__ void f2(int* x) {
        int local[100];
        for (int i = 0; i < 100; ++i) local[i] = x[i];
        x[0] = local[x[100]];
      })",
                                         90);
  std::string result = binary.cubin.substr(1, 3);
  if (binary.ptx.find(".target sm_90") != std::string::npos) result += " and PTX";
  for (LaunchResources launch : {LaunchResources{"f"}, LaunchResources{"f2"}}) {
    read_resources(binary.log, launch);
    result += fmt::format(", {} registers {} stack", launch.registers, launch.stack_bytes);
  }
  return result;
}

TEST_F(NewProcess, ReadsEachKernelsResourcesFromTheRealNvrtc) {
  EXPECT_EXIT(finish(resources_of_two_kernels()), ExitedWithCode(0),
              "ELF and PTX, [1-9][0-9]* registers 0 stack, [1-9][0-9]* registers 400 stack");
}

}  // namespace
}  // namespace strop
