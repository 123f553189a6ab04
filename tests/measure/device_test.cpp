// Checking and refereeing on a GPU. CUDA is emulated here, so nothing gets a time.
#include <gmock/gmock.h>

#include "core/compile/kernel.h"
#include "core/frontend/notation.h"
#include "core/schedule/text.h"
#include "measure/candidate_code.h"
#include "measure/device_check.h"
#include "measure/referee.h"
#include "measure/turns.h"
#include "tests/emulator/devices.h"
#include "tests/measure/scripted_worker/script.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

constexpr const char* kScale = "def scale(float a, float(N) X) -> (Y) { Y(i) = a * X(i) }";

Program parsed(const std::string& text) { return parse_notation({"test.tc", text}).front(); }

class DeviceTest : public testing::Test {
 protected:
  static Target emulated_target() {
    use_emulated_cuda();
    return resolve_target("cuda:1", 1);
  }

  /// Holds the code of `text`, for that many elements, to what `kScale` computes for 100.
  Verdict check(const std::string& text, int64_t count) const {
    const GpuKernel kernel(compile_object(specialize(parsed(text), {{"N", count}}), {}, target_),
                           device_);
    Checker checker(parsed(kScale), {{"N", 100}});
    return check_on_device(checker, kernel, device_, Rigor::Thorough);
  }

  WorkerTask task() const {
    return {.program = parsed(kScale), .sizes = {{"N", 100}}, .target = target_};
  }

  const Target target_ = emulated_target();
  const Device device_{GpuApi::Cuda, 1};
  WorkerScript script_;
};

TEST_F(DeviceTest, TheCheckerSeesWrongValuesMissedElementsAndStrayWrites) {
  const Verdict right = check(kScale, 100);
  EXPECT_TRUE(right.ok) << right.message;
  EXPECT_EQ(right.seconds, 0);
  EXPECT_FALSE(check("def scale(float a, float(N) X) -> (Y) { Y(i) = a + X(i) }", 100).ok);
  EXPECT_THAT(check(kScale, 99).message, HasSubstr("99"));
  EXPECT_THAT(check(kScale, 101).message, HasSubstr("past the end of `Y`"));
}

TEST_F(DeviceTest, UnalignedDataStaysUnalignedOnTheDevice) {
  const Program program = parsed(kScale);
  const Inputs inputs{{"a", Array(Type::float32(), {})}, {"X", Array(Type::float32(), {100})}};
  Arguments arguments(program, {{"N", 100}});
  for (const auto& [alignment, offset] :
       {std::pair(Alignment::CacheLine, 0), {Alignment::Element, 4}}) {
    arguments.load(inputs, alignment);
    const DeviceArguments copy(arguments, device_, Fit::Guarded);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(copy.pointers()[2]) % 64, offset);
  }
}

TEST_F(DeviceTest, AFaultOrAHangCostsOneRequestAndTheNextGetsAFreshContext) {
  for (const auto& [kind, status] :
       {std::pair(Mishap::Fault, TrialStatus::Crash), {Mishap::Hang, TrialStatus::Timeout}}) {
    const Mishap mishap(kind);
    WorkerClient worker(script_.command(), task());
    worker.load(Slot::First, script_.compile("ok", task()).object, 60);
    mishap.arm();
    try {
      worker.check(Slot::First, Rigor::Quick, 60, kind == Mishap::Hang ? 0.3 : 60);
      ADD_FAILURE() << "the check passed";
    } catch (const CandidateFailure& failure) {
      EXPECT_EQ(failure.status, status) << failure.what();
    }
    EXPECT_TRUE(worker.check(Slot::First, Rigor::Quick, 60, 60).ok);
  }
}

TEST_F(DeviceTest, TheEmulatorNeverYieldsATime) {
  const Measurement measurement =
      Referee(script_.command(), task()).judge(script_.compile("ok", task()));
  EXPECT_EQ(measurement.status, TrialStatus::Crash);
  EXPECT_THAT(measurement.reason, HasSubstr("cannot time"));
  EXPECT_THAT(measurement.samples, IsEmpty());
}

TEST_F(DeviceTest, ABlockPastTheDevicesLimitsIsRefusedUnrun) {
  WorkerTask large = task();
  large.sizes = {{"N", 2000}};
  CompilePool pool(script_.command(), large, 1, 60);
  pool.submit(parse_steps({"", "Y: bind i to threadIdx.x"}));
  const CandidateFailure failure = pool.take().failure.value();
  EXPECT_EQ(failure.status, TrialStatus::Refused);
  EXPECT_THAT(failure.what(), HasSubstr("1024"));
}

TEST_F(DeviceTest, ATunerClaimsItsDeviceAndSharesTheCoresOrElseClaimsTheCores) {
  const auto has_mode = [](LockMode mode) { return testing::Field(&Claim::mode, mode); };
  EXPECT_THAT(claims_for(target_, script_.folder()), testing::Each(has_mode(LockMode::Exclusive)));

  const std::string device = script_.folder() + "/bus/pci/devices/0000:3b:00.0";
  std::filesystem::create_directories(device);
  std::vector<Claim> claims = claims_for(target_, script_.folder());
  EXPECT_EQ(claims.back().folder, device);
  EXPECT_EQ(claims.back().mode, LockMode::Exclusive);
  claims.pop_back();
  EXPECT_THAT(claims,
              testing::AllOf(testing::Not(IsEmpty()), testing::Each(has_mode(LockMode::Shared))));
}

TEST(Residency, CountsRegistersInEightsForWholeWarps) {
  const Gpu gpu = cuda_gpu(80);
  EXPECT_NO_THROW(require_residency({.threads = 1024, .registers = 64}, gpu));
  EXPECT_THAT([&] { require_residency({.threads = 900, .registers = 65}, gpu); },
              ThrowsMessage<InputError>(HasSubstr("needs 66816 of a multiprocessor's 65536")));
}

}  // namespace
}  // namespace strop
