// What needs no device: launch plans, the real NVRTC, and saying what a machine lacks.

#include <cstring>

#include "core/compile/gpu_code.h"
#include "core/compile/gpus.h"
#include "core/compile/launch_plan.h"
#include "core/compile/nvrtc.h"
#include "core/runtime/gpu.h"
#include "core/support/text.h"
#include "tests/compile/export_fixture.h"
#include "tests/emulator/devices.h"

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
