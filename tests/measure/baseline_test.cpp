// Vendors' libraries: which workloads they are asked for, and what they make of them.
#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "core/compile/gpus.h"
#include "core/frontend/notation.h"
#include "core/ir/constant_inputs.h"
#include "measure/blas_kernel.h"
#include "measure/referee.h"
#include "tests/emulator/devices.h"
#include "tests/measure/scripted_worker/script.h"

namespace strop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kMatmul = "(T(M,K) A, T(K,N) B) -> (C) { C(m,n) +=! A(m,k) * B(k,n) }";

/// Every way to write one, for elements of type T.
constexpr std::array kMatmuls{kMatmul,
                              "(T(N,K) w, T(M,K) x) -> (y) { y(row,col) +=! w(col,z) * x(row,z) }",
                              "(T(K,M) A, T(K,N) B) -> (C) { C(m,n) +=! A(k,m) * B(k,n) }",
                              "(T(M,K) A, T(K,N) B) -> (C) { C(n,m) +=! A(m,k) * B(k,n) }",
                              "(T(M,K) A, T(K,N) B) -> (C) { C(m,n) += A(m,k) * B(k,n) }"};

Sizes odd_sizes() { return {{"M", 5}, {"N", 7}, {"K", 3}}; }

Program parsed(std::string text, const std::string& type = "float") {
  for (size_t at = 0; (at = text.find("T(")) != std::string::npos;) text.replace(at, 1, type);
  return parse_notation({"test.tc", "def kernel" + text}).front();
}

VendorChoice choice_for(const std::string& text, const std::string& type = "float",
                        const std::string& target = "cpu") {
  return choose_vendors(specialize(parsed(text, type), {{"M", 4}, {"N", 4}, {"K", 4}}),
                        parse_target(target, 1));
}

/// Sets a variable for this process and its children, while it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* earlier = std::getenv(name)) earlier_ = earlier;
    setenv(name, value.c_str(), 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { earlier_ ? setenv(name_, earlier_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> earlier_;
};

TEST(PlainMatmul, IsNothingThatOnlyLooksLikeOne) {
  for (const char* body :
       {"C(m,n) max=! A(m,k) * B(k,n)", "C(m,n) +=! A(m,k) + B(k,n)",
        "C(m,n) +=! 2 * A(m,k) * B(k,n)", "C(m,n) +=! A(m,k) * B(k,n) where k in 0:3",
        "C(m,n) +=! A(m,k) * B(k,n) where m in 0:3", "C(m,n) +=! A(m,n) * B(k,n)",
        "C(m,n) +=! A(m,3 - k) * B(k,n)", "C(m,n) +=! abs(A(m,k)) * B(k,n)",
        "C(m,n) +=! float(half(A(m,k))) * B(k,n)", "C(m) +=! A(m,k) * B(k,n)",
        "C(m,n) +=! A(m,k) * B(k,n)\n C(m,n) = max(C(m,n), 0)",
        "C(m,n) = B(m,n)\n C(m,n) += A(m,k) * B(k,n)"}) {
    const std::string text = fmt::format("(T(M,K) A, T(K,N) B) -> (C) {{ {} }}", body);
    EXPECT_EQ(choice_for(text).why_none, "it is not a plain matmul") << body;
  }
}

TEST(PlainMatmul, GoesToTheLibrariesThatTakeItsTypes) {
  EXPECT_THAT(choice_for(kMatmul, "double").vendors, ElementsAre(Vendor::OpenBlas, Vendor::Mkl));
  EXPECT_THAT(choice_for(kMatmul, "half").why_none, HasSubstr("float16"));
  EXPECT_THAT(choice_for(kMatmul, "half", "cuda:sm_80").vendors, ElementsAre(Vendor::Cublas));
  EXPECT_THAT(choice_for(kMatmul, "int32", "cuda:sm_80").why_none, HasSubstr("int32"));
  EXPECT_THAT(choice_for(kMatmul, "float", "opencl").why_none, HasSubstr("OpenCL"));
}

/// Checks each entry point that suits the workload, and returns their names.
std::set<std::string> check_entry_points(const Blas& blas, const Program& program,
                                         const Sizes& sizes) {
  const PlainMatmul matmul = as_plain_matmul(specialize(program, sizes)).value();
  Checker checker(program, sizes);
  std::set<std::string> names;
  for (const Blas::EntryPoint& entry_point : blas.entry_points()) {
    if (!entry_point.prepare(matmul.on(checker.timing_arguments().pointers())).run) continue;
    const LoadedKernel kernel = as_kernel(entry_point, matmul);
    const Verdict verdict = checker.check(kernel.call, Rigor::Quick, 60, kernel.pack);
    EXPECT_TRUE(verdict.ok) << entry_point.name << ": " << verdict.message;
    names.insert(entry_point.name);
  }
  return names;
}

std::set<std::string> check_every_form(const Blas& blas) {
  std::set<std::string> names;
  for (const char* text : kMatmuls) {
    SCOPED_TRACE(text);
    for (const char* type : {"float", "double"}) {
      const Program program = parsed(text, type);
      for (const size_t operand : {0, 1}) {
        Sizes thin = odd_sizes();
        thin[operand == 0 ? "M" : "N"] = 1;
        const Program marked = with_constant_inputs(program, {program.parameters[operand].name});
        names.merge(check_entry_points(blas, program, thin));
        names.merge(check_entry_points(blas, marked, odd_sizes()));
      }
    }
  }
  return names;
}

TEST(Blas, EachEntryPointIsRightForEveryFormOfMatmul) {
  configure_blas(1);
  EXPECT_THAT(check_every_form(Blas(Vendor::OpenBlas)), ElementsAre("gemm", "gemv"));

  // MKL is only there where the benchmark's peers have been installed.
  const ScopedVariable root("MKLROOT", STROP_SOURCE_DIR "/build/peers");
  if (!std::filesystem::exists(STROP_SOURCE_DIR "/build/peers/lib/libmkl_rt.so.2")) return;
  EXPECT_THAT(check_every_form(Blas(Vendor::Mkl)), testing::IsSupersetOf({"gemm", "packed"}));
}

class LibraryTest : public testing::Test {
 protected:
  /// With an incumbent that takes over 2 ms.
  std::unique_ptr<Referee> make_referee(int threads) const {
    const WorkerTask task{
        .program = parsed(kMatmul), .sizes = odd_sizes(), .target = parse_target("cpu", threads)};
    auto referee = std::make_unique<Referee>(script_.command(), task, Deadlines{.first_run = 1});
    referee->reinstate(script_.compile("slow", task));
    return referee;
  }

  WorkerScript script_;
};

TEST_F(LibraryTest, IsTimedBesideTheIncumbent) {
  const LibraryMatch match = make_referee(2)->meet_library(Vendor::OpenBlas, 0).value();
  EXPECT_THAT(match.library.version, testing::MatchesRegex("0\\.[0-9.a-z]+ for .+"));
  EXPECT_EQ(match.library.entry_point, "gemm");
  EXPECT_GE(match.series.rounds.size(), 3);
  EXPECT_LT(match.series.ratio, 1);
}

TEST_F(LibraryTest, ThatCrashesHangsOrIsWrongCostsOnlyItsOwnTime) {
  const ScopedVariable path("LD_LIBRARY_PATH", VENDOR_DOUBLES);
  for (const auto& [fault, reason] :
       {std::pair("crash", "Abort"), {"hang", "not done after"}, {"idle", "was not written"}}) {
    const ScopedVariable variable("STROP_BLAS_FAULT", fault);
    const std::unique_ptr<Referee> referee = make_referee(1);
    EXPECT_THAT([&] { referee->meet_library(Vendor::OpenBlas, 0); },
                ThrowsMessage<CandidateFailure>(HasSubstr(reason)));
    EXPECT_GT(referee->meet_roofline(Bound::Arithmetic, 0).ratio, 0);
  }
}

TEST(SharedLibrary, TellsAMissingFileFromABrokenOne) {
  const TempFolder prefix;
  const ScopedVariable variable("STROP_TEST_PREFIX", prefix.path());
  const auto find = [] { SharedLibrary::find({"libstrop_absent.so"}, {"STROP_TEST_PREFIX"}); };
  EXPECT_THAT(find, ThrowsMessage<InputError>("cannot find libstrop_absent.so"));
  std::filesystem::create_directory(prefix / "lib64");
  write_file(prefix / "lib64/libstrop_absent.so", "no library");
  EXPECT_THAT(find, ThrowsMessage<Error>(HasSubstr("lib64/libstrop_absent.so")));
}

/// CUDA is emulated and cuBLAS is a double, so the calls are checked and nothing gets a time.
TEST_F(LibraryTest, CublasIsGivenEveryFormOfMatmulAsItsManualAsks) {
  const ScopedVariable path("LD_LIBRARY_PATH", VENDOR_DOUBLES);
  use_emulated_cuda();
  std::vector<Program> programs{parsed(kMatmul, "double"), parsed(kMatmul, "half")};
  for (const char* text : kMatmuls) programs.push_back(parsed(text));
  for (const char* type : {"half", "bfloat16"}) {
    programs.push_back(
        parsed("(T(M,K) A, T(N,K) B) -> (C) { C(m,n) +=! float(A(m,k)) * float(B(n,k)) }", type));
  }
  for (const Program& program : programs) {
    WorkerClient worker(
        script_.command(),
        {.program = program, .sizes = odd_sizes(), .target = resolve_target("cuda:1", 1)});
    EXPECT_EQ(worker.load_library(Slot::Second, Vendor::Cublas, 60).version, "13.1.2");
    EXPECT_TRUE(worker.check(Slot::Second, Rigor::Quick, 60, 60).ok);
  }
}

}  // namespace
}  // namespace strop
