// Devices, their buffers and their kernels, on PoCL and on the double of CUDA's driver.

#include "core/compile/device.h"

#include <array>
#include <thread>

#include "core/compile/kernel.h"
#include "core/ir/array.h"
#include "core/runtime/gpu.h"
#include "tests/emulator/devices.h"
#include "tests/export/export_fixture.h"

namespace strop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::ThrowsMessage;

using Integers = std::vector<int32_t>;

auto refuses(const std::string& cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); }

DeviceBuffer upload(const Device& device, const Integers& values) {
  DeviceBuffer buffer = device.allocate(std::ssize(std::as_bytes(std::span(values))));
  buffer.write(std::as_bytes(std::span(values)));
  return buffer;
}

Integers download(const DeviceBuffer& buffer) {
  Integers values(buffer.bytes() / sizeof(int32_t));
  buffer.read(std::as_writable_bytes(std::span(values)));
  return values;
}

/// Y(i) = scale * table(I(i)) + sum(I), with the constant table {10, 20, 30}. It has an operand of
/// every kind, and two launches.
Program lookup() {
  Program program = program_of(R"(
      def lookup(int32(N) I, int32 scale, int32(3) table) -> (Y) {
        S() +=! I(j)
        Y(i) = scale * table(I(i)) + S()
      })");
  Array table(Type::int32(), {3});
  for (int i = 0; i < 3; ++i) table.set_integer(i, 10 * (i + 1));
  const auto id = static_cast<size_t>(program.parameters[2].tensor());
  program.tensors[id].constant = std::make_shared<const Array>(table);
  program.parameters.erase(program.parameters.begin() + 2);
  return program;
}

/// The status of the call, and then Y if that is STROP_OK.
Integers call_lookup(const GpuKernel& kernel, const Device& device, const Integers& positions,
                     int32_t scale) {
  const DeviceBuffer in = upload(device, positions);
  const DeviceBuffer out = device.allocate(in.bytes());
  const int status = kernel(std::array<void*, 3>{in.handle(), &scale, out.handle()},
                            std::array{std::ssize(positions)}, device.queue());
  Integers result = status == STROP_OK ? download(out) : Integers();
  result.insert(result.begin(), status);
  return result;
}

class Devices : public testing::Test {
 protected:
  Devices() {
    use_emulated_cuda();
    use_pocl();
  }
};

class OnDevice : public Devices, public testing::WithParamInterface<const char*> {
 protected:
  std::string lookup_object() const {
    return compile_object(lookup(), steps_of("Y: bind i to blockIdx.x"), target_);
  }
  Device open() const { return {target_.gpu->api, 0}; }

  const Target target_ = resolve_target(GetParam(), 1);
  const Device device_ = open();
};

INSTANTIATE_TEST_SUITE_P(, OnDevice, testing::Values("cuda", "opencl"),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(OnDevice, CopiesFillsAndSlicesBuffers) {
  const int64_t step = std::max<int64_t>(device_.info().alignment, 8);
  const DeviceBuffer whole = device_.allocate(3 * step);
  whole.fill(std::byte{1});
  whole.slice(step, 2 * step).slice(step, 8).copy_from(upload(device_, {5, 6}));
  const int32_t seven = 7;
  whole.write(std::as_bytes(std::span(&seven, 1)), 4);

  Integers expected(3 * step / 4, 0x01010101);
  expected[1] = 7;
  expected[step / 2] = 5;
  expected[(step / 2) + 1] = 6;
  EXPECT_EQ(download(whole), expected);

  const Device borrower = Device::borrow(target_.gpu->api, device_.queue());
  EXPECT_EQ(borrower.info().name, device_.info().name);
  EXPECT_EQ(download(borrower.wrap(whole.handle(), whole.bytes())), expected);
}

TEST_P(OnDevice, RefusesRangesOutsideABuffer) {
  const DeviceBuffer buffer = device_.allocate(8);
  std::array<std::byte, 4> bytes{};
  EXPECT_THAT([&] { buffer.read(bytes, 5); }, refuses("4 bytes at offset 5 do not fit"));
  EXPECT_THAT([&] { buffer.write(bytes, -1); }, refuses("do not fit"));
  EXPECT_THAT([&] { buffer.copy_from(device_.allocate(9)); }, refuses("do not fit"));
  EXPECT_THAT([&] { device_.allocate(-1); }, refuses("cannot have -1 bytes"));
  EXPECT_THAT([&] { device_.wrap(nullptr, 4); }, refuses("cannot be null"));
  EXPECT_THAT([&] { device_.allocate(INT64_MAX); }, ThrowsMessage<Error>(HasSubstr("allocate")));
}

TEST_P(OnDevice, PassesEveryKindOfOperandAndForgetsAFault) {
  const GpuKernel kernel(lookup_object(), device_);
  EXPECT_THAT(call_lookup(kernel, device_, {2, 0, 1}, 2), ElementsAre(STROP_OK, 63, 23, 43));
  EXPECT_THAT(call_lookup(kernel, device_, {0, 3}, 2), ElementsAre(STROP_OUT_OF_RANGE));
  EXPECT_THAT(call_lookup(kernel, device_, {1}, -1), ElementsAre(STROP_OK, -19));
  EXPECT_THAT(call_lookup(kernel, device_, {}, 1), ElementsAre(STROP_OK));
  EXPECT_THAT([&] { kernel({}, {}); }, refuses("takes 3 arguments and 1 sizes"));
}

TEST_P(OnDevice, RunsOneKernelFromManyThreadsInTwoContexts) {
  const GpuKernel kernel(lookup_object(), device_);
  const std::array devices{device_, Device(target_.gpu->api, target_.gpu->api == GpuApi::Cuda)};
  std::vector<std::jthread> threads;
  for (int scale = 0; scale < 4; ++scale) {
    threads.emplace_back([&, scale] {
      for (int call = 0; call < 20; ++call) {
        EXPECT_THAT(call_lookup(kernel, devices.at(scale % 2), {0, 1}, scale),
                    ElementsAre(STROP_OK, (10 * scale) + 1, (20 * scale) + 1));
      }
    });
  }
  threads.clear();
}

TEST_P(OnDevice, RefusesAnObjectForAnotherTarget) {
  for (const std::string& object :
       {std::string(), compile_object(lookup(), {}, parse_target("cpu", 1))}) {
    EXPECT_THAT([&] { GpuKernel(object, device_); }, refuses("was not compiled for"));
  }
}

TEST_F(Devices, ResolveATargetToTheirOwnLimits) {
  EXPECT_EQ(resolve_target("cuda:1", 1).name(), "cuda:sm_90");
  EXPECT_EQ(resolve_target("cuda:sm_90", 1).gpu->ordinal, 1);
  const Gpu older = *resolve_target("cuda:sm_86", 1).gpu;
  EXPECT_EQ(older.ordinal, 1);
  EXPECT_EQ(older.architecture, 86);
  EXPECT_EQ(older.shared_bytes, 99 << 10);
  EXPECT_TRUE(resolve_target("opencl", 1).gpu->is_processor);

  EXPECT_THAT([] { resolve_target("cuda:2", 1); }, refuses("`cuda:1` is Emulated sm_90"));
  EXPECT_THAT([] { resolve_target("cuda:sm_100", 1); }, refuses("no device here runs"));
}

TEST_F(Devices, OptInToLargeSharedMemory) {
  constexpr int kCount = 16 << 10;
  const Program program = specialize(
      program_of("def f(int32(N) X) -> (Y) { Y(i) +=! X(j) where i in 0:32 }"), {{"N", kCount}});
  const Steps steps = steps_of(R"(
      Y: split i by 32 into block i
      Y: bind block to blockIdx.x
      Y: bind i to threadIdx.x
      Y: share X at block)");
  const Device device(GpuApi::Cuda, 0);
  const GpuKernel kernel(compile_object(program, steps, resolve_target("cuda", 1)), device);
  const DeviceBuffer in = upload(device, Integers(kCount, 1));
  const DeviceBuffer out = upload(device, Integers(32));
  const int status = kernel(std::array{in.handle(), out.handle()}, std::array<int64_t, 1>{kCount});
  ASSERT_EQ(status, STROP_OK) << describe_gpu_status(status);
  EXPECT_EQ(download(out), Integers(32, kCount));
}

/// Whether a capture of the device's stream is still valid after `work`.
bool capture_survives(const Device& device, const std::function<void()>& work) {
  const SharedLibrary driver("libcuda.so.1");
  EXPECT_EQ(driver.call("cuStreamBeginCapture_v2", device.queue(), 0), 0);
  work();
  int mode = 0;
  driver.call("cuThreadExchangeStreamCaptureMode", &mode);
  EXPECT_EQ(mode, 0) << "the thread's capture mode was not put back";
  void* graph = nullptr;
  return driver.call("cuStreamEndCapture", device.queue(), &graph) == 0;
}

/// What a first and a second call say, each in a capture, and then Y. The kernel takes I, a scalar
/// and Y. A plain call comes between the two.
std::string capture_twice(const Program& program, int ordinal) {
  const Device device(GpuApi::Cuda, ordinal);
  const std::string object = compile_object(program, {}, resolve_target("cuda", 1));
  const DeviceBuffer in = upload(device, {2, 0, 1});
  const DeviceBuffer out = upload(device, {0, 0, 0});
  int32_t scale = 2;
  const std::array<void*, 3> arguments{in.handle(), &scale, out.handle()};
  const int64_t count = 3;

  // As in an exported library, it is the first call that loads the kernel.
  StropGpuKernel kernel{reinterpret_cast<const StropPlan*>(object.data())};
  std::string said;
  const auto call = [&] {
    StropComplaint complaint{"ran"};
    strop_gpu_run(strop_cuda(), &kernel, device.queue(), arguments.data(), &count, &complaint);
    said += complaint.text + std::string("; ");
  };
  EXPECT_TRUE(capture_survives(device, call));
  call();
  EXPECT_TRUE(capture_survives(device, call));
  strop_gpu_unload(strop_cuda(), &kernel);
  return said + testing::PrintToString(download(out));
}

TEST_F(Devices, JoinAGraphsCaptureOrLeaveItValid) {
  const Program summing =
      program_of("def f(int32(N) I, int32 a) -> (Y) { S() +=! I(j) \n Y(i) = a * I(i) + S() }");
  EXPECT_EQ(capture_twice(summing, 0), "ran; ran; ran; { 7, 3, 5 }");
  EXPECT_THAT(capture_twice(summing, 1),
              MatchesRegex("a graph .* no memory pools; ran; a graph .* pools; . 7, 3, 5 ."));
  EXPECT_THAT(capture_twice(lookup(), 0),
              MatchesRegex("a graph .* constants.*; ran; a graph .* out of range; . 63, 23, 43 ."));
}

TEST_F(Devices, WaitWithoutSpoilingTheCaptureOfAnotherStream) {
  const Device device(GpuApi::Cuda, 0);
  const GpuKernel kernel(compile_object(lookup(), {}, resolve_target("cuda", 1)), device);
  const DeviceBuffer in = upload(device, {1});
  const DeviceBuffer out = upload(device, {0});
  int32_t scale = 2;
  EXPECT_TRUE(capture_survives(Device(GpuApi::Cuda, 0), [&] {
    EXPECT_EQ(
        kernel(std::array<void*, 3>{in.handle(), &scale, out.handle()}, std::array<int64_t, 1>{1}),
        STROP_OK);
  }));
  EXPECT_THAT(download(out), ElementsAre(41));
}

TEST_F(Devices, TimeWorkByTheirOwnClock) {
  const Device device(GpuApi::OpenCl, 0);
  const DeviceBuffer buffer = device.allocate(1 << 20);
  const auto start = std::chrono::steady_clock::now();
  const double seconds = device.time([&] { buffer.fill(std::byte{1}); });
  EXPECT_GT(seconds, 0);
  EXPECT_LE(seconds,
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

}  // namespace
}  // namespace strop
