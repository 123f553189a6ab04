// What the text looks like. `tests/gpu` runs it.
#include <gmock/gmock.h>

#include <limits>

#include "core/codegen/gpu/emit.h"
#include "core/support/error.h"

namespace strop {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;
using Kind = Intrinsic::Kind;

constexpr Type kFloat = Type::float32();
constexpr Type kLong = Type::int64();

Stmt store(TensorId buffer, const Index& offset, const Expr& value) {
  return make_stmt(Store{buffer, offset, value});
}

Stmt bound(LoopKind kind, Var var, const Index& end, const Stmt& body) {
  return make_stmt(For{.var = var, .end = end, .kind = kind, .body = body});
}

class GpuSourceTest : public testing::Test {
 protected:
  TensorId buffer(const std::string& name, Type type = kFloat, Memory memory = Memory::Device) {
    return function_.add_buffer({.name = name, .type = type, .size = 8, .memory = memory});
  }

  Var size(const std::string& name) {
    return function_.sizes.emplace_back(function_.add_var(name));
  }

  Expr at(TensorId id, const Index& offset = 0) const {
    return load(function_.buffer(id).type, id, {offset});
  }

  Expr checked(TensorId id, const Expr& position) const {
    return indirect_load(function_.buffer(id).type, id, {.terms = {{position, 8, 1}}});
  }

  GpuSource source(const Stmt& body, const Gpu& gpu = cuda_gpu(80)) {
    function_.body = body;
    return emit_gpu_source(function_, gpu);
  }

  /// Of a launch of one thread.
  std::string text(const Stmt& body, const Gpu& gpu = cuda_gpu(80)) {
    return source(make_stmt(Launch{.name = "f", .body = body}), gpu).text;
  }

  std::string stored(const Expr& value, const Gpu& gpu = cuda_gpu(80)) {
    return text(store(buffer("Y", value->type), 0, value), gpu);
  }

  /// Each block of 64 threads reverses its part of X, through shared memory.
  Stmt reversal() {
    const TensorId x = buffer("X");
    const TensorId gain = buffer("gain", kFloat, Memory::Argument);
    const TensorId y = buffer("Y");
    const TensorId tile = buffer("X.tile", kFloat, Memory::Shared);
    const Var b = function_.add_var("b");
    const Var t = function_.add_var("t");
    const Index i = (Index(b) * 60) + t;
    const Stmt steps = block({
        bound(LoopKind::Thread, t, 60, store(tile, t, at(x, i))),
        make_stmt(Intrinsic{}),
        bound(LoopKind::Thread, t, 60,
              store(y, i, binary(Op::Mul, at(gain), at(tile, 59 - Index(t))))),
    });
    return make_stmt(
        Launch{.name = "reverse",
               .grid = {10, 1, 1},
               .block = {64, 1, 1},
               .shared = {{tile, 16}},
               .shared_bytes = 256,
               .body = bound(LoopKind::Block, b, 10, make_stmt(Allocate{tile, steps}))});
  }

  Function function_;
};

TEST_F(GpuSourceTest, PrintsCuda) {
  EXPECT_EQ(source(reversal()).text,
            R"(extern __shared__ __align__(16) unsigned char shared_memory[];

extern "C" __global__ void __launch_bounds__(64) reverse_launch0(
    const float* __restrict__ X,
    float gain_,
    float* Y) {
  float* const X_tile_ = (float*)(shared_memory + 16);
  const int b = blockIdx.x;
  {
    const int t = threadIdx.x;
    if (t < 60) {
      X_tile_[t] = X[b * 60 + t];
    }
  }
  __syncthreads();
  const int t = threadIdx.x;
  if (t < 60) {
    Y[b * 60 + t] = gain_ * X_tile_[59 - t];
  }
}
)");
}

TEST_F(GpuSourceTest, PrintsOpenCl) {
  EXPECT_EQ(source(reversal(), Gpu{}).text,
            R"(__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void reverse_launch0(
    __global const float* restrict X,
    float gain_,
    __global float* Y) {
  __local unsigned char shared_memory[256] __attribute__((aligned(16)));
  __local float* const X_tile_ = (__local float*)(shared_memory + 16);
  const int b = get_group_id(0);
  {
    const int t = get_local_id(0);
    if (t < 60) {
      X_tile_[t] = X[b * 60 + t];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  const int t = get_local_id(0);
  if (t < 60) {
    Y[b * 60 + t] = gain_ * X_tile_[59 - t];
  }
}
)");
}

TEST_F(GpuSourceTest, GivesEachLaunchItsOwnSymbolAndOnlyTheBuffersThatItUses) {
  const TensorId x = buffer("X");
  const TensorId y = buffer("Y");
  const auto launch = [](const Stmt& body) {
    return make_stmt(Launch{.name = "Y.1", .body = body});
  };
  const GpuSource both = source(if_then(size("N") - Index(1), launch(store(y, 0, at(x))),
                                        launch(store(y, 0, real_constant(kFloat, 0)))));
  ASSERT_EQ(both.entries.size(), 2);
  EXPECT_EQ(both.entries[0].symbol, "Y_1_launch0");
  EXPECT_THAT(both.entries[0].buffers, ElementsAre(x, y));
  EXPECT_EQ(both.entries[1].symbol, "Y_1_launch1");
  EXPECT_THAT(both.entries[1].buffers, ElementsAre(y));
  EXPECT_THAT(both.text, HasSubstr("Y_1_launch1(\n    float* Y,\n    long long N) {"));
}

TEST_F(GpuSourceTest, KeepsNamesApartFromEachOtherAndFromTheLanguages) {
  Expr sum = at(buffer("if"));
  for (const char* name : {"kernel", "M_PI", "threadIdx", "__half", "tmp1", "a.b", "a_b", "a_b2",
                           "x", "x", "x2", "3", "é"}) {
    sum = binary(Op::Add, sum, at(buffer(name, kFloat, Memory::Argument)));
  }
  const std::string code = stored(sum);
  EXPECT_THAT(code, HasSubstr("__restrict__ if_,"));
  for (const std::string name : {"kernel_", "M_PI_", "threadIdx_", "half_", "tmp1_", "a_b_",
                                 "a_b2_", "a_b22_", "x", "x2", "x22", "v", "v2"}) {
    EXPECT_THAT(code, HasSubstr("    float " + name + ",\n"));
  }
}

TEST_F(GpuSourceTest, DoesNotLetALoopHideAnOuterOneOfTheSameName) {
  const Var outer = function_.add_var("i");
  const Var inner = function_.add_var("i");
  const Stmt body = store(buffer("Y", kLong), outer, index_value(kLong, inner));
  EXPECT_THAT(text(serial_loop(outer, 0, 8, serial_loop(inner, 0, outer, body))),
              HasSubstr("for (int i2 = 0; i2 < i; ++i2) {\n      Y[i] = (long long)i2;"));
}

TEST_F(GpuSourceTest, DeclaresAThreadsIndexOnlyIfItIsRead) {
  const Var t = function_.add_var("t");
  const Stmt body = store(buffer("Y"), 0, real_constant(kFloat, 1));
  const auto with_end = [&](int64_t end) {
    const Launch launch{.block = {2, 1, 1}, .body = bound(LoopKind::Thread, t, end, body)};
    return source(make_stmt(launch)).text;
  };
  EXPECT_THAT(with_end(2), Not(HasSubstr("threadIdx")));
  EXPECT_THAT(with_end(1), HasSubstr("const int t = threadIdx.x;\n  if (t < 1) {"));
}

TEST_F(GpuSourceTest, WidensAnIndexWhereItMayLeave32Bits) {
  const Var i = function_.add_var("i");
  const Stmt body = store(buffer("Y"), (Index(i) * 65536) + 65535, at(buffer("X"), i));
  EXPECT_THAT(text(serial_loop(i, 0, 32768, body)), HasSubstr("Y[i * 65536 + 65535] = X[i];"));
  EXPECT_THAT(text(serial_loop(i, 0, 32769, body)),
              HasSubstr("Y[(long long)i * 65536 + 65535] = X[i];"));
  EXPECT_THAT(text(serial_loop(i, 0, size("N"), body)), HasSubstr("for (long long i = 0; i < N;"));
}

TEST_F(GpuSourceTest, DividesPlainlyOnlyWhatCannotBeNegative) {
  const Var i = function_.add_var("i");
  const Stmt body = store(buffer("Y"), floor_div(i, 3), at(buffer("X"), floor_mod(i, 4)));
  EXPECT_THAT(text(serial_loop(i, 0, 9, body)), HasSubstr("Y[i / 3] = X[i & 3];"));
  EXPECT_THAT(text(serial_loop(i, -1, 9, body)), HasSubstr("Y[floor_div_int32(i, 3)] = X[i & 3];"));
}

TEST_F(GpuSourceTest, WrapsAnIndexThatDependsOnData) {
  const Var row = function_.add_var("row");
  const Stmt body = if_then(Index(row) + 1, store(buffer("Y"), 0, real_constant(kFloat, 1)));
  EXPECT_THAT(text(make_stmt(Bind{row, at(buffer("I", kLong)), body})),
              HasSubstr("if (add_int64(row_, 1) >= 0)"));
}

TEST_F(GpuSourceTest, UnrollsARaggedLoopOverItsCapacity) {
  const Var i = function_.add_var("i");
  const TensorId y = buffer("Y");
  const For loop{.var = i,
                 .end = size("N"),
                 .kind = LoopKind::Unrolled,
                 .capacity = 4,
                 .body = store(y, i, binary(Op::Add, at(y, i), real_constant(kFloat, 0.1)))};
  EXPECT_THAT(text(make_stmt(loop)), HasSubstr(R"(
  #pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (i < N) {
      Y[i] += 0.1f;
)"));
}

TEST_F(GpuSourceTest, KeepsTheOrderOfOperationsWithFewParentheses) {
  const auto scalar = [&](const char* name) { return at(buffer(name, kFloat, Memory::Argument)); };
  const Expr a = scalar("a");
  const Expr b = scalar("b");
  const Expr left =
      binary(Op::Sub, binary(Op::Mul, a, b), unary(Op::Neg, real_constant(kFloat, -2)));
  EXPECT_THAT(stored(binary(Op::Add, left, binary(Op::Add, a, b))),
              HasSubstr("Y[0] = a * b - -(-2.0f) + (a + b);"));
}

TEST_F(GpuSourceTest, SpellsTheConstantsThatHaveNoLiteral) {
  EXPECT_THAT(stored(raw_constant(kLong, INT64_MIN), Gpu{}),
              HasSubstr("= (-9223372036854775807L - 1);"));
  EXPECT_THAT(stored(real_constant(kFloat, -std::numeric_limits<double>::infinity())),
              HasSubstr("= __uint_as_float(0xff800000u);"));
  EXPECT_THAT(stored(real_constant(Type::float16(), 1)), HasSubstr("= 0x3c00;"));
}

TEST_F(GpuSourceTest, DefinesOnlyTheHelpersThatItUses) {
  const Expr x = at(buffer("X", {Type::Kind::UInt, 16}));
  EXPECT_THAT(stored(binary(Op::Mul, x, x), Gpu{}),
              testing::StartsWith("static inline unsigned short multiply_uint16(unsigned short a, "
                                  "unsigned short b) { return (unsigned short)((unsigned)a * "
                                  "(unsigned)b); }\n\n__kernel"));
}

TEST_F(GpuSourceTest, NamesWhatIsRepeatedSoThatTheTextDoesNotDouble) {
  const TensorId flags = buffer("F", Type::boolean());
  Expr x = at(buffer("X"));
  for (int i = 0; i < 8; ++i) x = select(at(flags, i), binary(Op::Mul, x, x), unary(Op::Neg, x));
  const std::string code = stored(x);
  EXPECT_THAT(code, HasSubstr("const float tmp2 = F[0] != 0 ? tmp1 * tmp1 : -tmp1;"));
  EXPECT_THAT(code, HasSubstr("Y[0] = F[7] != 0 ? tmp8 * tmp8 : -tmp8;"));
}

TEST_F(GpuSourceTest, ReadsNothingBeforeTheConditionThatGuardsIt) {
  const Expr x = at(buffer("X"));
  const Expr guarded =
      select(non_negative(size("N") - Index(1)), binary(Op::Mul, x, x), real_constant(kFloat, 0));
  EXPECT_THAT(stored(guarded), HasSubstr(R"( {
  float tmp2;
  if (N >= 1) {
    const float tmp1 = X[0];
    tmp2 = tmp1 * tmp1;
  } else {
    tmp2 = 0.0f;
  }
  Y[0] = tmp2;
)"));
}

TEST_F(GpuSourceTest, ChecksAPositionThatItReadsOnce) {
  EXPECT_THAT(stored(checked(buffer("X"), at(buffer("I", kLong)))), HasSubstr(R"(int* status) {
  const long long tmp1 = I[0];
  Y[0] = tmp1 >= 0 && tmp1 < 8 ? X[tmp1] : (float)fault(status);
)"));
}

TEST_F(GpuSourceTest, StopsAWhileAfterAFaultInAnEarlierLaunch) {
  const TensorId flag = buffer("F", Type::boolean());
  const auto launch = [](const Stmt& body) { return make_stmt(Launch{.name = "f", .body = body}); };
  const Stmt flip = store(flag, 0, unary(Op::Not, at(flag)));
  const Stmt loop = launch(make_stmt(While{at(flag), flip}));
  EXPECT_FALSE(source(loop).entries[0].may_fault);

  const GpuSource all =
      source(block({launch(store(flag, 0, fault(Type::boolean()))), launch(flip), loop}));
  EXPECT_TRUE(all.entries[0].may_fault);
  EXPECT_FALSE(all.entries[1].may_fault);
  EXPECT_TRUE(all.entries[2].may_fault);
  EXPECT_THAT(all.text, HasSubstr("while (F[0] != 0 && *status == 0) {"));
}

TEST_F(GpuSourceTest, TestsTheAlignmentOfDeviceMemoryAlone) {
  const TensorId own = buffer("P", kFloat, Memory::Private);
  const Index n = size("N");
  const Intrinsic copy{Kind::Copy, {{own, 0}, {buffer("X"), (n * size("K")) + (n * 8)}}, 8};
  const Stmt body = make_stmt(Allocate{own, make_stmt(copy)});
  EXPECT_THAT(text(body), HasSubstr(R"(
  __align__(16) float P[8];
  copy_vector<4>(&P[0], &X[N * 8 + N * K], is_aligned<4>(X, N * K));
  copy_vector<4>(&P[4], &X[N * 8 + N * K + 4], is_aligned<4>(X, N * K));
)"));
  EXPECT_THAT(text(body, Gpu{}), HasSubstr("vstore4(vload4(0, &X[N * 8 + N * K]), 0, &P[0]);"));
}

TEST_F(GpuSourceTest, TestsTheAlignmentOfALoopsVectorsOnce) {
  const TensorId tile = buffer("T", kFloat, Memory::Private);
  const Var i = function_.add_var("i");
  const Intrinsic copy{Kind::Copy, {{tile, 0}, {buffer("X"), Index(i) * size("K")}}, 4};
  EXPECT_THAT(text(make_stmt(Allocate{tile, serial_loop(i, 0, 9, make_stmt(copy))})), HasSubstr(R"(
  if (is_aligned<4>(X, 0) && (K & 3) == 0) {
    for (int i = 0; i < 9; ++i) {
      copy_vector<4>(&T[0], &X[i * K]);
    }
  } else {
    for (int i = 0; i < 9; ++i) {
      copy_vector<4>(&T[0], &X[i * K], false);
    }
  }
)"));
}

TEST_F(GpuSourceTest, UnrollsInOpenClOnlyByADivisorOfTheTrips) {
  const Var i = function_.add_var("i");
  const TensorId x = buffer("X");
  const Stmt body = store(x, i, call(*find_builtin("exp"), {at(x, i)}));
  const Stmt loop = make_stmt(For{.var = i, .end = 302, .width = 4, .body = body});
  EXPECT_THAT(text(loop), HasSubstr("#pragma unroll 4"));
  EXPECT_THAT(text(loop, Gpu{}), HasSubstr("#pragma unroll 2"));
}

TEST_F(GpuSourceTest, RefusesFloat64WhereTheDeviceLacksIt) {
  const Expr x = at(buffer("X"));
  const Expr through_double = cast(kFloat, unary(Op::Neg, cast(Type::float64(), x)));
  EXPECT_THAT(stored(through_double, Gpu{}), HasSubstr("cl_khr_fp64 : enable"));
  EXPECT_THAT([&] { stored(through_double, {.float64 = false}); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("`f`"), HasSubstr("no float64"))));
  EXPECT_THAT(stored(cast(Type::float16(), at(buffer("I", kLong))), {.float64 = false}),
              Not(HasSubstr("double")));
}

TEST_F(GpuSourceTest, HoldsOver64BitsInAPairOfWordsInOpenCl) {
  const Expr wide = cast({Type::Kind::Int, 128}, at(buffer("X", kLong)));
  const Expr high = scale(kLong, binary(Op::Mul, wide, wide), -64);
  EXPECT_THAT(stored(high), HasSubstr("(long long)(multiply_int128(tmp1, tmp1) >> 64)"));
  EXPECT_THAT(stored(high, Gpu{}), HasSubstr("ulong2 multiply_int128(ulong2 a, ulong2 b)"));
}

TEST_F(GpuSourceTest, RefusesAnInstructionThatTheDeviceLacks) {
  const Intrinsic::Address x{buffer("X"), 0};
  EXPECT_THAT([&] { text(make_stmt(Intrinsic{Kind::Shuffle, {x, x}, 1}), Gpu{}); },
              ThrowsMessage<InputError>(HasSubstr("no shuffles")));
  EXPECT_THAT([&] { text(make_stmt(Intrinsic{Kind::CommitCopies}), cuda_gpu(75)); },
              ThrowsMessage<InputError>(HasSubstr("no asynchronous copies")));
}

}  // namespace
}  // namespace strop
