#include "core/export/manifest.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/ir/constant_inputs.h"
#include "core/target/family.h"
#include "tests/export/export_fixture.h"

namespace strop {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

class ManifestTest : public ExportTest {
 protected:
  /// It has something in every field, and is for AArch64, which any machine can export.
  static std::vector<LibraryKernel> kernels() {
    LibraryKernel packed = parallel_matmul();
    packed.program = with_constant_inputs(packed.program, {"B"});
    packed.variants[0].seconds = 1.0 / 3;
    packed.open_variants = {
        {{{"K", 3}}, steps_of("C: unroll k by 3"), packed.variants[0].sizes, /*threads=*/7}};

    LibraryKernel norm{
        program_of("def norm(int8(N) X) -> (S) { S() +=! int32(X(i)) * int32(X(i)) }")};
    norm.isa = parse_target("cpu:neon+dot", 1).isa;
    norm.other_cpus = {{baseline_of(*norm.isa), {{.sizes = {{"N", 64}}}}, {}, {}}};

    LibraryKernel gpu{.program = parallel_matmul().program,
                      .fallback = steps_of("C: bind m to blockIdx.x"),
                      .gpu = Gpu{.most_grid = {8, 9, 10}, .float64 = false}};
    return {packed, norm, gpu};
  }

  /// Expects an error at the line of the change.
  void expect_refused(const std::string& from, const std::string& to,
                      const std::string& cause) const {
    std::string text = manifest_text({"k", parse_target("cpu:neon+dot", 1).isa, kernels()}, {});
    const size_t at = text.find(from);
    ASSERT_NE(at, std::string::npos) << from;
    write_file(path("edited.json"), text.replace(at, from.size(), to));
    const auto line = std::ranges::count(text.substr(0, at), '\n') + 1;
    EXPECT_THAT([&] { read_manifest(path("edited.json")); },
                ThrowsMessage<InputError>(
                    AllOf(HasSubstr(fmt::format("edited.json:{}:", line)), HasSubstr(cause))));
  }
};

TEST_F(ManifestTest, GivesTheSameBytesAgain) {
  const ExportReport first = export_as("k", kernels(), "cpu:neon+dot");
  const Manifest manifest = read_manifest(path("dist/manifest.json"));
  EXPECT_EQ(manifest.files, first.files);
  EXPECT_EQ(manifest.library.kernels.at(0).variants.at(0).seconds, 1.0 / 3);
  EXPECT_EQ(manifest.library.kernels.at(0).open_variants.at(0).threads, 7);
  EXPECT_EQ(manifest.library.kernels.at(2).gpu.value().most_grid[2], 10);
  export_library(manifest.library, path("again"), "");
  EXPECT_EQ(shell("diff -r dist again"), "");
}

TEST_F(ManifestTest, HoldsTheSumOfEveryOtherFile) {
  std::string sums;
  for (const auto& [file, sum] : export_as("k", {parallel_matmul()}).files) {
    sums += fmt::format("{}  {}\n", sum, file);
  }
  EXPECT_EQ(
      shell("cd dist && find * -type f ! -name manifest.json | LC_ALL=C sort | xargs sha256sum"),
      sums);
}

TEST_F(ManifestTest, HasALineForEachShapeAndStep) {
  EXPECT_THAT(manifest_text({"k", parse_target("cpu", 1).isa, {parallel_matmul()}}, {}),
              HasSubstr(R"(
          "sizes": {"K": 3, "M": 4, "N": 5},
          "threads": 2,
          "seconds": 0.25,
          "device": "a \"test\" device",
          "schedule": [
            "schedule 1",
            "C: parallel n"
          ]
)"));
}

TEST_F(ManifestTest, BlamesEachMistakeOnItsLine) {
  expect_refused(R"("strop_manifest": 1)", R"("strop_manifest": 2)", "a newer Strop");
  expect_refused(R"("name": "k")", R"("name": 7)", "expected a string");
  expect_refused(R"("name": "k")", "<<<<<<< HEAD", "error");
  expect_refused(R"("name": "k")", R"("name": "m")", "would hide the system's libm");
  expect_refused("cpu:neon+dot", "cpu:mips", "the choices are");
  expect_refused("cpu:neon+dot", "cpu", "in full");
  expect_refused("cpu:neon+dot", "opencl", "expected a processor");
  expect_refused(R"("cpu:neon")", R"("cpu:avx2")", "another architecture");
  expect_refused(R"("threads": 2)", R"("thread": 2)", "did you mean `threads`?");
  expect_refused(R"("threads": 2)", R"("threads": 0)", "from 1 to 1024");
  expect_refused(R"("seconds": 0.3)", R"("seconds": -0.3)", "a time in seconds");
  expect_refused(R"("M": 4)", R"("M": -4)", "a whole number");
  expect_refused(R"("M": 4)", R"("M": 4.5)", "a whole number");
  expect_refused(R"("M": 4)", R"("M": 9223372036854775807)", "more than can be addressed");
  expect_refused(R"("M": 4)", R"("Q": 4)", "`Q`");
  expect_refused(R"("M": 4, )", "", "`M`");
  expect_refused(R"("constants": ["B"])", R"("constants": ["C"])", "`C`");
  expect_refused("C: parallel n", "C: paralel n", "paralel");
  expect_refused("C: parallel n", "C: parallel k", "`k`");
  expect_refused("[8, 9, 10]", "[8, 9]", "three numbers");
  expect_refused(R"("float64": false)", R"("float64": 0)", "`true` or `false`");
  expect_refused(R"("program": ")", R"("program": "x)", "damaged");
}

TEST_F(ManifestTest, IsNeitherAnotherToolsNorCutShort) {
  const auto refuses = [&](const std::string& text, const char* cause) {
    write_file(path("m.json"), text);
    EXPECT_THAT([&] { read_manifest(path("m.json")); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  refuses("", "not the manifest of an export");
  refuses(R"({"name": "a web app"})", "not the manifest of an export");
  refuses(R"(["strop_manifest"])", "not the manifest of an export");
  refuses(R"({"strop_manifest": 1})", "the key `name` is missing");
  refuses(R"({"strop_manifest": 1, "kernels": [)", "m.json:1:");
}

}  // namespace
}  // namespace strop
