// The schedules that matter on a GPU, written out, at whole, ragged and symbolic sizes. The checker
// also gives each of them unaligned pointers.

#include <gmock/gmock.h>

#include "core/compile/gpu_code.h"
#include "core/compile/kernel.h"
#include "core/frontend/notation.h"
#include "core/frontend/ops.h"
#include "search/space/sketch.h"
#include "tests/emulator/devices.h"
#include "tests/gpu/stand_ins.h"

namespace strop {
namespace {

using testing::HasSubstr;

struct Written {
  std::string name;
  std::string op;
  Defines parameters;
  std::string steps;
  std::string sign;  ///< What its CUDA must hold, to be what its name says.
};

constexpr const char* kTiles = R"(
    split m by 32 into mb m; split n by 32 into nb n; split m by 4 into mt m; split n by 4 into nt n
    split k by 8 into ko k; reorder mb nb ko mt nt k m n
    bind mb to blockIdx.y; bind nb to blockIdx.x; bind mt to threadIdx.y; bind nt to threadIdx.x
    unroll m; vectorize n
)";

constexpr const char* kWarps = R"(
    split m by 64 into mb m; split n by 32 into nb n; split m by 32 into mw m
    split n by 16 into nw n; split k by 32 into ko k; reorder mb nb ko mw nw m n k
    bind mb to blockIdx.y; bind nb to blockIdx.x; bind mw to threadIdx.z; bind nw to threadIdx.y
    tensorize m n k
)";

/// The threads of a block take turns along a row, 16 bytes at a time.
std::string across_row(const std::string& stage, int threads) {
  return fmt::format(
      "{}: split c by 4 into c cv; split c by {} into co ct; reorder ct co cv;"
      "bind ct to threadIdx.x; vectorize cv;",
      stage, threads);
}

std::vector<Written> written_schedules() {
  const Defines half{{"type", "float16"}};
  const Defines brain{{"type", "bfloat16"}};
  const std::string tiles = std::string("C:") + kTiles;
  const std::string warps = std::string("C:") + kWarps;
  const std::string rows = "Y: bind r to blockIdx.x;";
  return {
      {"SharedTiles", "matmul", {}, tiles + "share A at ko pad 1; share B at ko", "__syncthreads"},
      {"DoubleBuffers",
       "matmul",
       {},
       tiles + "share A at ko pad 4 buffers 2 transposed; share B at ko buffers 2",
       "cp.async"},
      {"DeepPipeline",
       "matmul",
       {},
       tiles + "share A at ko buffers 4; share B at ko pad 4 buffers 4",
       "cp.async"},
      {"SplitK",
       "matmul",
       {},
       "C: rfactor k by 32 into P; split n by 32 into nb n; reorder m nb n; bind m to blockIdx.y;"
       "bind nb to blockIdx.x; bind n to threadIdx.x; P:" +
           std::string(kTiles) +
           "reorder k.block mb nb; bind k.block to blockIdx.z; share A at ko; share B at ko",
       "blockIdx.z"},
      {"TensorCores", "matmul", half,
       warps + "share A at ko pad 8 buffers 3; share B at ko pad 8 buffers 3", ".f16.f16"},
      {"TensorCoresTransposed", "matmul_transposed", brain,
       warps + "share A at ko pad 8 buffers 2; share B at ko buffers 2", ".bf16.bf16"},
      {"TensorCoresFromTransposedTiles", "matmul", brain,
       warps + "share A at ko transposed; share B at ko pad 8 transposed", "ldmatrix"},
      {"TensorCoresOfTf32",
       "matmul",
       {{"tf32", "true"}},
       warps + "share A at ko pad 4 buffers 3; share B at ko pad 8 buffers 3",
       ".tf32.tf32"},
      {"TensorCoresOfTf32FromTransposedTiles",
       "matmul",
       {{"tf32", "true"}},
       warps + "share A at ko transposed; share B at ko pad 4 transposed",
       "m16n8k8"},
      {"WarpReduction", "sum", {}, rows + across_row("Y", 32), "__shfl_xor_sync"},
      {"BlockReduction",
       "sum",
       {{"type", "float64"}},
       rows + across_row("Y", 128),
       "__syncthreads"},
      {"ReductionOverAnOddBlock", "sum", half, rows + across_row("Y", 21), "__syncthreads"},
      {"FusedLayernorm",
       "layernorm",
       {},
       rows + across_row("Y", 64) + "mean: inline; rstd: inline; squares: compute_at Y r;" +
           across_row("squares", 64) + "sum: compute_at Y r;" + across_row("sum", 64),
       "__shfl_xor_sync"},
  };
}

std::vector<Written> portable_schedules() {
  std::vector<Written> all = written_schedules();
  std::erase_if(all, [](const Written& each) { return each.name.starts_with("TensorCores"); });
  return all;
}

enum class Shape : uint8_t { Whole, Ragged, Small };

Sizes sizes_of(const Written& written, Shape shape) {
  const bool is_product = written.op.starts_with("matmul");
  switch (shape) {
    case Shape::Whole:
      return is_product ? Sizes{{"M", 64}, {"N", 64}, {"K", 128}} : Sizes{{"R", 2}, {"C", 1024}};
    case Shape::Ragged:
      return is_product ? Sizes{{"M", 67}, {"N", 37}, {"K", 75}} : Sizes{{"R", 3}, {"C", 1031}};
    default:
      return is_product ? Sizes{{"M", 9}, {"N", 35}, {"K", 43}} : Sizes{{"R", 2}, {"C", 531}};
  }
}

PropertyCase case_of(const Written& written, StandIn stand_in, Shape shape, bool symbolic) {
  return written_case(stand_in, op_program(written.op, written.parameters),
                      sizes_of(written, shape), symbolic, written.steps);
}

void PrintTo(const Written& written, std::ostream* out) { *out << written.name; }

void expect_right(const Written& written, StandIn stand_in, Shape shape, bool symbolic) {
  const std::string fault = fault_on(stand_in, case_of(written, stand_in, shape, symbolic));
  if (!fault.empty()) ADD_FAILURE() << written.name << ", " << fault;
}

void expect_right_at_all_sizes(const Written& written, StandIn stand_in) {
  expect_right(written, stand_in, Shape::Whole, false);
  expect_right(written, stand_in, Shape::Ragged, false);
  expect_right(written, stand_in, Shape::Ragged, true);
  if (is_full_run()) expect_right(written, stand_in, Shape::Whole, true);
}

void expect_right_at_some_sizes(const Written& written, StandIn stand_in) {
  if (is_full_run()) expect_right_at_all_sizes(written, stand_in);
  expect_right(written, stand_in, Shape::Small, false);
}

class WrittenSchedule : public testing::TestWithParam<Written> {};

TEST_P(WrittenSchedule, PassesOnEmulatedCuda) {
  const PropertyCase whole = case_of(GetParam(), StandIn::Emulator, Shape::Whole, false);
  EXPECT_THAT(gpu_source(whole.program, whole.steps, whole.target), HasSubstr(GetParam().sign));
  expect_right_at_all_sizes(GetParam(), StandIn::Emulator);
}

TEST_P(WrittenSchedule, CompilesWithNvrtc) {
  expect_right_at_some_sizes(GetParam(), StandIn::Nvrtc);
}

INSTANTIATE_TEST_SUITE_P(Each, WrittenSchedule, testing::ValuesIn(written_schedules()),
                         testing::PrintToStringParamName());

TEST(PortableSchedules, PassOnOclgrind) {
  for (const Written& each : portable_schedules())
    expect_right_at_some_sizes(each, StandIn::Oclgrind);
}

/// PoCL takes seconds to build a kernel, so only a full run tries them all.
TEST(PortableSchedules, PassOnPocl) {
  for (const Written& each : portable_schedules()) {
    if (is_full_run() || each.name == "DoubleBuffers" || each.name == "FusedLayernorm") {
      expect_right_at_some_sizes(each, StandIn::Pocl);
    }
  }
}

/// With the barrier inside the fused blocks' guard, PoCL ran the threads that are past the last
/// row.
TEST(PortableSchedules, KeepTheirGuardsAfterABarrierOnPocl) {
  const Program program = parse_notation({"rows.tc", R"(def f(float(G,R,C) X) -> (Y) {
    peak(g,r) max=! X(g,r,c)
    Y(g,r,c) = exp(X(g,r,c) - peak(g,r))
  })"})
                              .at(0);
  const PropertyCase subject = written_case(
      StandIn::Pocl, program, {{"G", 2}, {"R", 7}, {"C", 18}}, true,
      "Y: split r by 8 into rb r; fuse g rb into b; bind b to blockIdx.x; bind r to threadIdx.x;"
      "peak: compute_at Y b; bind r to threadIdx.x");
  EXPECT_THAT(gpu_source(subject.program, subject.steps, subject.target),
              HasSubstr("\n  barrier("));
  EXPECT_EQ(fault_on(StandIn::Pocl, subject), "");
}

/// Positive terms make the most of truncation: with two, and with thousands, it passes what
/// rounding to nearest could do.
TEST(TensorCores, PassTheCheckThoughTheyTruncate) {
  for (const Defines& kind : {Defines{{"type", "float16"}}, Defines{{"tf32", "true"}}}) {
    for (const int64_t depth : {3, 4096}) {
      const PropertyCase subject =
          written_case(StandIn::Emulator, op_program("matmul", kind),
                       {{"M", 16}, {"N", 16}, {"K", depth}}, false,
                       "C: split k by 64 into ko k; reorder ko m n k; tensorize m n k;"
                       "share A at ko; share B at ko");
      EXPECT_EQ(fault_on(StandIn::Emulator, subject), "");
    }
  }
}

TEST(TensorCores, TakeFloat32OnlyWhereTheKernelAsksForTf32) {
  const Target target = target_of(StandIn::Emulator);
  const auto default_source = [&](const Program& program) {
    return gpu_source(program, default_schedule(program, target), target);
  };
  EXPECT_THAT(default_source(op_program("matmul", {{"tf32", "true"}})), HasSubstr(".tf32.tf32"));
  EXPECT_THAT(default_source(op_program("linear", {{"tf32", "true"}})), HasSubstr(".tf32.tf32"));
  EXPECT_THAT(default_source(op_program("matmul")), testing::Not(HasSubstr("mma")));
  EXPECT_THAT(
      [] {
        written_case(StandIn::Emulator, op_program("matmul"), {}, true,
                     std::string("C:") + kWarps + "share A at ko; share B at ko");
      },
      testing::ThrowsMessage<InputError>(HasSubstr("or of `tf32` of two float32")));
}

TEST(DefaultMatmul, FitsTwoBlocksInAMultiprocessorWithoutSpilling) {
  const auto fault = [] {
    use_real_nvrtc();
    const Target target = parse_target("cuda:sm_90", 1);
    const Program program =
        specialize(op_program("matmul"), {{"M", 4096}, {"N", 4096}, {"K", 4096}});
    const LaunchResources launch =
        compile_for_gpu(program, default_schedule(program, target), target).launches.at(0);
    const bool fits = launch.spill_bytes == 0 && 2 * launch.threads * launch.registers <= 65536;
    return fits ? ""
                : fmt::format("{} registers, {} bytes spilt", launch.registers, launch.spill_bytes);
  };
  EXPECT_EQ(run_isolated(fault), "");
}

TEST(Pocl, KeepsTheGuardsThatFollowABarrierInALoop) {
  const Program conv = op_program("conv2d", {{"stride", "2"}, {"padding", "1"}});
  const Sizes sizes{{"N", 2}, {"C", 3}, {"F", 5}, {"H", 9}, {"W", 11}, {"KH", 3}, {"KW", 2}};
  const PropertyCase subject =
      written_case(StandIn::Pocl, conv, sizes, false,
                   "Y: fuse c ky into r; split r by 7 into ro ri parts 2; split ri by 2 into a b;"
                   "bind b to threadIdx.y; split f by 4 into fo fi; bind fi to threadIdx.z");
  EXPECT_EQ(fault_on(StandIn::Pocl, subject), "");
}

TEST(NarrowingCast, IsNotFusedAwayByNvrtc) {
  const auto fuses = [](const std::string& product) {
    return run_isolated([&] {
      use_real_nvrtc();
      const Program program =
          parse_notation({"f.tc", "def f(float a, float b) -> (y) { y = " + product + " + b }"})[0];
      const std::string ptx = compile_for_gpu(program, {}, parse_target("cuda:sm_90", 1)).ptx;
      return ptx.find("fma.") == std::string::npos ? "no" : "yes";
    });
  };
  EXPECT_EQ(fuses("a * a"), "yes");
  EXPECT_EQ(fuses("float(double(a) * double(a))"), "no");
}

/// The fault of a small product once each `text` in its source is blanked out or overwritten.
std::string fault_with_change(StandIn stand_in, const Written& written, const std::string& text,
                              std::string replacement = "") {
  const PropertyCase subject = written_case(
      stand_in, op_program(written.op), {{"M", 32}, {"N", 32}, {"K", 40}}, false, written.steps);
  replacement.resize(text.size(), ' ');
  return run_isolated([&] {
    if (stand_in == StandIn::Emulator) use_emulated_cuda();
    std::string object = compile_object(subject.program, subject.steps, subject.target);
    // The source lies in the object as it is.
    size_t position = object.find(text);
    if (position == std::string::npos) return "the source has no " + text;
    for (; position != std::string::npos; position = object.find(text, position)) {
      object.replace(position, text.size(), replacement);
    }
    return try_object(stand_in, subject, object);
  });
}

TEST(PlantedFault, TheEmulatorFindsRemovedBarriers) {
  EXPECT_THAT(fault_with_change(StandIn::Emulator, written_schedules()[0], "__syncthreads()"),
              HasSubstr("a race"));
}

TEST(PlantedFault, OclgrindFindsRemovedBarriers) {
  EXPECT_THAT(fault_with_change(StandIn::Oclgrind, written_schedules()[0], "barrier(", "(void)("),
              HasSubstr("data race"));
}

}  // namespace
}  // namespace strop
