// Random kernels under random schedules, as exported libraries.

#include "core/export/export.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/frontend/notation.h"
#include "core/ir/constant_inputs.h"
#include "core/schedule/schedule.h"
#include "core/support/process.h"
#include "core/support/temporary_directory.h"
#include "tests/property/kernel_generator.h"
#include "tests/property/program_generator.h"
#include "tests/property/trial.h"

namespace strop {
namespace {

/// It throws if its own check fails, which for right code it never may.
ExportReport export_case(const PropertyCase& subject, const TemporaryDirectory& folder) {
  LibraryKernel kernel{subject.general.value_or(subject.program)};
  // Constant sizes can fold away a read that a schedule for symbolic ones names.
  if (!subject.symbolic || is_legal(specialize(kernel.program, subject.sizes), subject.steps)) {
    kernel.variants = {{subject.sizes, subject.target.threads, subject.steps}};
  }
  if (subject.symbolic) kernel.fallback = subject.steps;
  return export_library({"k", subject.target.isa, {kernel}}, folder.path(), "");
}

std::string try_twice(const PropertyCase& subject) {
  const TemporaryDirectory folder;
  const ExportReport first = export_case(subject, folder);
  const Library again = read_manifest(folder.file("manifest.json")).library;
  if (export_library(again, folder.path(), "").files != first.files) return "it gave other bytes";
  return first.checks.right > 0 ? ""
                                : "nothing was checked: " + first.checks.unchecked.at(0).reason;
}

class RandomExports : public testing::TestWithParam<int> {
 protected:
  static void try_seeds(uint64_t count, const std::vector<std::string>& targets,
                        const Trial& trial) {
    for (uint64_t i = GetParam(); i < count; i += kShards) {
      const uint64_t seed = first_seed() + i;
      const Program program = seed / kShards % 2 == 0
                                  ? random_program(seed)
                                  : parse_notation({"kernel.tc", random_kernel(seed)}).at(0);
      const Target target = parse_target(targets.at(seed % targets.size()), 2);
      EXPECT_EQ(find_fault(draw_case(program, seed, target), trial), "");
    }
  }
};

TEST_P(RandomExports, PassTheirChecksAndAreRebuiltFromTheManifest) {
  try_seeds(case_count() / 30, {"cpu"}, try_twice);
}

#ifdef __x86_64__
std::string try_under_qemu(const PropertyCase& subject) {
  const TemporaryDirectory folder;
  export_case(subject, folder);
  const std::string script = fmt::format(
      "cd '{}' && {} -x c test/k_test.c -x none -Iinclude lib/libk.a -lm -o self_test && "
      "{} -cpu neoverse-n1 ./self_test --check",
      folder.path(), STROP_CROSS_CC, STROP_CROSS_RUN);
  const std::optional<ProcessOutcome> outcome =
      run_process({"sh", "-c", script}, [] { return false; });
  if (!outcome) return "it was given up";
  return outcome->status == 0 ? "" : "its self-test failed:\n" + outcome->out + outcome->err;
}

TEST_P(RandomExports, PassTheirSelfTestOnAArch64) {
  try_seeds(case_count() / 30, {"cpu:neon", "cpu:neon+dot"}, try_under_qemu);
}

TEST_P(RandomExports, PassTheirChecksWithSse2Alone) {
  try_seeds(case_count() / 60, {"cpu:sse2"}, try_twice);
}
#endif

INSTANTIATE_TEST_SUITE_P(Shard, RandomExports, testing::Range(0, kShards));

}  // namespace
}  // namespace strop
