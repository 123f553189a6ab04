// Calls exported GPU functions from C, on PoCL and on the double of CUDA's driver.

#include <nlohmann/json.hpp>

#include "tests/emulator/devices.h"
#include "tests/export/export_fixture.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kTooManyBlocks = "these sizes need more blocks than a GPU launch can have\n";

/// Its grids have at most 8 blocks, and only the variant covers 32 rows with so few. That tells
/// which of the two ran.
LibraryKernel gpu_matmul(const char* target) {
  LibraryKernel kernel{.program = parallel_matmul().program,
                       .variants = {{.sizes = {{"M", 32}, {"K", 8}, {"N", 4}}, .steps = steps_of(R"(
                           C: split m by 8 into block m
                           C: bind block to blockIdx.x
                           C: bind m to threadIdx.y
                           C: bind n to threadIdx.x)")}},
                       .fallback = steps_of("C: bind m to blockIdx.x"),
                       .gpu = parse_target(target, 1).gpu};
  kernel.gpu->most_grid = {8, 8, 8};
  return kernel;
}

class GpuLibrary : public ExportTest {
 protected:
  GpuLibrary() {
    use_emulated_cuda();
    use_pocl();
  }

  void build_caller(const std::string& options) const {
    shell(STROP_CC " -Wall -Werror -Idist/include " STROP_SOURCE_DIR "/tests/gpu_export/caller.c " +
          options);
  }

  void export_for_all() const {
    export_as("k", {parallel_matmul(), gpu_matmul("cuda"), gpu_matmul("opencl")});
  }
};

TEST_F(GpuLibrary, RunsTunedUntunedAndEmptySizesOnOpenCl) {
  export_as("k", {gpu_matmul("opencl")});
  build_caller("-DOPENCL dist/lib/libk.so -lOpenCL");
  EXPECT_EQ(shell("LD_LIBRARY_PATH=dist/lib ./a.out  32 8 4  7 5 3  0 5 3  3 0 2  32 8 5"),
            std::string("right\nright\nright\nright\n") + kTooManyBlocks);
}

TEST_F(GpuLibrary, RunsTunedUntunedAndEmptySizesOnEmulatedCuda) {
  export_as("k", {gpu_matmul("cuda:sm_80")});
  build_caller("-DCUDA dist/lib/libk.a -lm " STROP_CUDA_DOUBLE " " STROP_SANITIZE_FLAG);
  EXPECT_EQ(shell("DEVICE=0 ./a.out  32 8 4  7 5 3  0 5 3  3 0 2  32 8 5"),
            std::string("right\nright\nright\nright\n") + kTooManyBlocks);
}

TEST_F(GpuLibrary, TakesThePtxOnALaterDeviceInTheCurrentContext) {
  export_as("k", {gpu_matmul("cuda:sm_80")});
  build_caller("-DCUDA dist/lib/libk.a -lm " STROP_CUDA_DOUBLE " " STROP_SANITIZE_FLAG);
  EXPECT_EQ(shell("DEVICE=1 DEFAULT_STREAM=1 ./a.out 7 5 3"), "right\n");
}

TEST_F(GpuLibrary, RefusesAnEarlierDevice) {
  export_as("k", {gpu_matmul("cuda:sm_90")});
  build_caller("-DCUDA dist/lib/libk.a -lm " STROP_CUDA_DOUBLE " " STROP_SANITIZE_FLAG);
  EXPECT_EQ(shell("DEVICE=0 ./a.out 7 5 3"),
            "this GPU or its driver cannot run the kernel's code\n");
}

TEST_F(GpuLibrary, ChecksArgumentsAndRunsOnTheProcessorWithNoDriver) {
  export_for_all();
  write_file(path("main.c"), R"(
    #include <stdio.h>
    #include "k.h"
    int main(void) {
      float x = 3, y = 0;
      void* memory = &x;
      printf("%d ", k_matmul_cuda(&x, &x, NULL, 1, 1, 1, NULL) == K_NULL_POINTER);
      printf("%d ", k_matmul_cuda(&x, &x, &y, 1, -1, 1, NULL) == K_BAD_SIZE);
      printf("%d ", k_matmul_opencl(memory, memory, memory, 1, INT64_MAX, 1, NULL) == K_BAD_SIZE);
      printf("%d ", k_matmul_opencl(memory, memory, memory, 1, 1, 1, NULL) == K_NO_DEVICE);
      printf("%s\n", k_error_string(k_matmul_cuda(&x, &x, &y, 1, 1, 1, NULL)));
      return k_matmul(&x, &x, &y, 1, 1, 1) != K_OK || y != 9;
    })");
  // A machine that does have NVIDIA's driver then has no device.
  EXPECT_EQ(shell(STROP_CC " main.c -Idist/include dist/lib/libk.so && "
                           "CUDA_VISIBLE_DEVICES=-1 LD_LIBRARY_PATH=dist/lib ./a.out"),
            "1 1 1 1 there is no GPU driver or device, or the queue is not valid\n");
}

TEST_F(GpuLibrary, ShowsOnlyItsOwnSymbolsAndLinksToNoDriver) {
  export_for_all();
  EXPECT_EQ(shell("nm -Dj --defined-only dist/lib/libk.so"),
            "k_error_string\nk_matmul\nk_matmul_cuda\nk_matmul_opencl\nk_set_thread_pool\nk_set_"
            "threads\n");
  EXPECT_EQ(shell("nm -gj --defined-only dist/lib/libk.a | sed '/^k_/d; /^$/d; /:$/d'"), "");
  EXPECT_EQ(shell("objdump -p dist/lib/libk.so | sed -n 's/ *NEEDED *//p'"), "libc.so.6\n");
}

TEST_F(GpuLibrary, HasAHeaderThatNeedsNoToolkitAndAManifestWithTargets) {
  export_for_all();
  const std::string strict = " -Wall -Wextra -pedantic -Werror -fsyntax-only dist/include/k.h";
  EXPECT_EQ(shell(STROP_CC " -xc -std=c99" + strict), "");
  EXPECT_EQ(shell(STROP_CXX " -xc++ -std=c++11" + strict), "");

  const auto kernels = nlohmann::json::parse(read_file(path("dist/manifest.json")))["kernels"];
  EXPECT_EQ(kernels[1]["function"], "k_matmul_cuda");
  EXPECT_EQ(kernels[1]["target"], "cuda:sm_80");
  EXPECT_EQ(kernels[2]["target"], "opencl");
}

TEST_F(GpuLibrary, IsCheckedByTheExportAndByItsSelfTest) {
  std::vector kernels{gpu_matmul("cuda"), gpu_matmul("opencl")};
  for (LibraryKernel& kernel : kernels) kernel.gpu->most_grid = {64, 8, 8};
  EXPECT_EQ(export_as("k", kernels).checks.right, 4);
  EXPECT_EQ(shell(STROP_CC " -std=c99 -Wall -Wextra -Werror dist/test/k_test.c dist/lib/libk.a -lm "
                           "-Wl,--no-as-needed " STROP_CUDA_DOUBLE " " STROP_SANITIZE_FLAG
                           " && ./a.out --check | tail -1"),
            "4 right, 0 failed, 0 unchecked\n");
}

TEST_F(GpuLibrary, RefusesANameThatASuffixWouldRepeat) {
  const LibraryKernel namesake{program_of("def matmul_cuda(float(N) X) -> (Y) { Y(i) = X(i) }")};
  EXPECT_THAT([&] { export_as("k", {gpu_matmul("cuda"), namesake}); },
              testing::ThrowsMessage<InputError>(HasSubstr("two kernels are named `matmul_cuda`")));
}

TEST_F(GpuLibrary, LeavesNoTraceInALibraryForProcessors) {
  export_as("k", {parallel_matmul()});
  EXPECT_THAT(read_file(path("dist/include/k.h")), Not(HasSubstr("GPU")));
  EXPECT_THAT(shell("nm dist/lib/libk.so"), Not(HasSubstr("dlopen")));
}

}  // namespace
}  // namespace strop
