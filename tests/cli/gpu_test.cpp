// The commands on GPU targets: OpenCL is PoCL, and CUDA is emulated.
#include <nlohmann/json.hpp>

#include "tests/cli/cli_fixture.h"
#include "tests/emulator/devices.h"

namespace strop::cli {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class GpuCommands : public CliTest {
 protected:
  GpuCommands() {
    use_emulated_cuda();
    use_pocl();
    write("scale.tc", "def scale(float a, float(N) X) -> (float(N) Y) { Y(i) += a * X(i) }");
  }
};

/// Exits with 0 if the library's functions are exact, at the tuned size and at another.
constexpr const char* kCaller = R"(
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <kernels.h>

static float x[5000], y[5000];

int main(void) {
  for (int i = 0; i < 5000; ++i) x[i] = i, y[i] = 1;
  if (kernels_scale(10, x, y, 5000) != 0) return 1;

  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem from = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
  cl_mem to = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof y, y, NULL);
  if (kernels_scale_opencl(2, from, to, 4096, queue) != 0) return 2;
  if (kernels_scale_opencl(3, from, to, 77, queue) != 0) return 3;
  clEnqueueReadBuffer(queue, to, CL_TRUE, 0, sizeof y, y, 0, NULL, NULL);
  for (int i = 0; i < 5000; ++i) {
    if (y[i] != 1 + i * (i < 77 ? 15 : i < 4096 ? 12 : 10)) return 4;
  }
  return 0;
}
)";

TEST_F(GpuCommands, OpenClIsTunedListedAndExportedBesideTheCpu) {
  const std::string tune = "tune scale.tc --size N=4096 --trials ";
  const json tuned = strop_json(tune + "2 --target opencl").at("workloads").at(0);
  EXPECT_EQ(tuned.at("trials"), 2);
  EXPECT_EQ(tuned.at("failures"), 0);
  EXPECT_GT(tuned.at("seconds").get<double>(), 0);
  EXPECT_TRUE(tuned.at("share_of_peak").is_null());
  strop(tune + "1");

  const json best = strop_json("best --target opencl:0");
  ASSERT_EQ(best.size(), 1);
  EXPECT_EQ(best[0].at("schedule"), tuned.at("schedule"));
  EXPECT_EQ(best[0].at("device"), strop_json("devices --target opencl").at(0).at("name"));
  EXPECT_THAT(best[0].at("driver").get<std::string>(), Not(testing::IsEmpty()));
  EXPECT_EQ(strop("show scale.tc --size N=4096 --target opencl"),
            tuned.at("schedule").get<std::string>());

  EXPECT_NE(
      strop_json(tune + "1 --target opencl --cache cold").at("workloads").at(0).at("workload"),
      tuned.at("workload"));
  EXPECT_EQ(strop_json("log --target opencl").size(), 3);
  EXPECT_EQ(strop_json("log --cache cold").size(), 1);
  EXPECT_THAT(strop("best"), HasSubstr("opencl, cold"));

  write("main.c", kCaller);
  const Outcome called =
      shell("OCL_ICD_VENDORS=. strop export --cache warm && " STROP_C_COMPILER
            " main.c -Idist/include dist/lib/libkernels.a -lm -lOpenCL && ./a.out");
  EXPECT_EQ(called.status, 0) << called.err;
  EXPECT_THAT(called.out, HasSubstr("kernels_scale_opencl"));
}

TEST_F(GpuCommands, RunAndVerifyTakeEachKindOfTarget) {
  save("x.npy", {3}, {1, 2, 3});
  save("y.npy", {3}, {10, 20, 30});
  for (const std::string target : {"cuda:1", "opencl"}) {
    strop("run scale.tc --in a=2 --in X=x.npy --in Y=y.npy --out Y=y.npy --target " + target);
  }
  EXPECT_THAT(load("y.npy"), ElementsAre(14, 28, 42));

  const json verified =
      strop_json("verify matmul --size M=5,N=9,K=7 --schedules 2 --target cuda:sm_90");
  EXPECT_EQ(verified.at("target"), "cuda:sm_90");
  EXPECT_EQ(verified.at("checked"), 2);
}

TEST_F(GpuCommands, VerifyStopsAtAFaultAndSaysHowToSeeItAgain) {
  const Mishap mishap(Mishap::Fault);
  mishap.arm();
  const Outcome outcome = shell("strop verify scale.tc --size N=9 --target cuda:1");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("1 of 1 schedule failed"));
  EXPECT_THAT(outcome.err, HasSubstr("--target cuda:1"));
}

TEST_F(GpuCommands, TuningOnTheEmulatorRecordsFailuresAndNoTime) {
  const Mishap mishap(Mishap::Fault);
  mishap.arm();
  const Outcome outcome = shell("strop tune scale.tc --size N=4096 --target cuda --trials 30");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("no candidate worked"), HasSubstr("the device faulted")));

  const json trials = strop_json("log --target cuda");
  ASSERT_EQ(trials.size(), 10);
  EXPECT_THAT(trials[0].at("compiler").get<std::string>(),
              testing::MatchesRegex("Strop .*, CUDA [0-9.]+, NVRTC [0-9.]+"));
  EXPECT_THAT(trials[0].at("message").get<std::string>(), HasSubstr("the device faulted"));
  EXPECT_THAT(trials[1].at("message").get<std::string>(), HasSubstr("cannot time"));
  for (const json& trial : trials) EXPECT_TRUE(trial.at("seconds").is_null());
  EXPECT_EQ(strop_json("log --target cuda:1").size(), 0);
}

TEST_F(GpuCommands, AStageImpliesItsTargetAndNeedsNoDevice) {
  EXPECT_THAT(strop("show matmul --emit cuda"), HasSubstr("__global__"));
  EXPECT_EQ(strop_json("show matmul --emit ptx --target cuda:sm_100").at("target"), "cuda:sm_100");
  EXPECT_THAT(shell("OCL_ICD_VENDORS=. strop show matmul --emit opencl").out,
              HasSubstr("__kernel"));
  expect_refused("show matmul --emit cuda --target cpu", {"is for the target `cuda`"});
  expect_refused("show matmul --emit asm --target opencl", {"is for the target `cpu`"});
}

TEST_F(GpuCommands, WhatIsMissingIsNamedWithItsRemedy) {
  const std::string bare = "export OCL_ICD_VENDORS=. STROP_NVRTC=./absent.so; strop ";
  const Outcome devices = shell(bare + "devices --threads 1");
  EXPECT_EQ(devices.status, 0);
  EXPECT_THAT(devices.out, AllOf(HasSubstr("cuda:1: "), HasSubstr("sm_90"),
                                 HasSubstr("STROP_NVRTC"), HasSubstr("pocl-opencl-icd")));

  for (const std::string command : {"verify", "tune"}) {
    const std::string start = command + " scale.tc --size N=9 --target ";
    for (const auto& [target, remedy] :
         {std::pair("cuda", "STROP_NVRTC"), {"opencl", "pocl-opencl-icd"}}) {
      const Outcome outcome = shell(bare + start + target);
      EXPECT_EQ(outcome.status, 2);
      EXPECT_THAT(outcome.err, HasSubstr(remedy));
    }
    expect_refused(start + "cuda:2", {"there is no device `cuda:2`", "`cuda:1` is"});
    expect_refused(start + "cuda:sm_100", {"no device here runs"});
  }
  expect_refused("tune scale.tc --size N=9 --cache hot", {"`warm` or `cold`"});
}

}  // namespace
}  // namespace strop::cli
