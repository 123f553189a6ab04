#include "tests/fuzz/parsers.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <span>

#include "core/frontend/notation.h"
#include "core/ir/print.h"
#include "core/ir/serialize.h"
#include "core/lower/lower.h"
#include "core/schedule/text.h"
#include "tools/cli/input/moment.h"
#include "tools/cli/input/npy.h"
#include "tools/cli/input/plan_file.h"
#include "tools/cli/input/size_ranges.h"

namespace strop::fuzz {
namespace {

constexpr std::time_t kNow = 1'900'000'000;

void require(bool holds, std::string_view claim) {
  if (!holds) throw InternalError("it is not so that {}", claim);
}

/// A refusal of what Strop itself wrote is a fault.
template <typename Read>
auto read_back(const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InternalError("what was written does not read back: {}", error.what());
  }
}

Program with_odd_sizes(const Program& program) {
  Sizes sizes;
  for (const Var size : program.sizes) {
    sizes.emplace(program.name_of(size), 67 - (12 * (std::ssize(sizes) % 6)));
  }
  return specialize(program, sizes);
}

void kernel(std::string_view bytes) {
  static const Target kTarget = parse_target("cpu:avx2", 2);
  for (const Program& program : parse_notation({"k.tc", std::string(bytes)}, {{"step", "2"}})) {
    const std::string stored = serialize(program);
    const Program loaded = read_back([&] { return deserialize_program(stored); });
    require(serialize(loaded) == stored && to_string(loaded) == to_string(program),
            "a stored program is the same");
    lower(program, {}, kTarget);
    lower(with_odd_sizes(program), {}, kTarget);
  }
}

/// No two have a tensor of the same name, so a schedule's first step picks one.
const Program& kernel_for(const Steps& steps) {
  static const std::vector<Program> kKernels = parse_notation({"kernels.tc", R"(
    def linear(float(M,K) A, float(K,N) B) -> (D) {
      C(m,n) +=! A(m,k) * B(k,n)
      D(m,n) = max(C(m,n), 0)
    }
    def softmax(float(R,C) X) -> (Y) {
      top(r) max=! X(r,c)
      E(r,c) = exp(X(r,c) - top(r))
      total(r) +=! E(r,c)
      Y(r,c) = E(r,c) / total(r)
    }
    def filter(int8(H,W) I, int8(K) F, int32(H) J) -> (O) {
      P(h,w) = w > 0 ? I(J(h), w - 1) : int8(0) where w in 0:W+1
      Q(h,w) +=! int32(P(h, 2 * w + k)) * F(k)
      O(h,w) = Q(h / 2, w) + Q(h / 2, w + 1)
    }
    def halves(half(M,K) U, half(K,N) V) -> (G) { G(m,n) +=! float(U(m,k)) * float(V(k,n)) }
  )"});
  for (const Program& program : kKernels) {
    if (!steps.empty() && std::ranges::count(program.tensors, steps[0].stage, &Tensor::name) > 0) {
      return program;
    }
  }
  return kKernels.front();
}

void schedule(std::string_view bytes) {
  static const Target kProcessor = parse_target("cpu:avx2", 2);
  static const Target kGpu = parse_target("cuda:sm_80", 1);
  const Source source = make_source("k.schedule", bytes);
  const Steps steps = parse_steps(source);
  require(read_back([&] { return parse_steps({"printed", to_string(steps)}); }) == steps,
          "printed steps are the same");

  const bool binds = std::ranges::any_of(
      steps, [](const Step& step) { return std::holds_alternative<BindTo>(step.action); });
  for (const Program& program : {with_odd_sizes(kernel_for(steps)), kernel_for(steps)}) {
    lower(program, parse_schedule(source, program), binds ? kGpu : kProcessor);
  }
}

void npy(std::string_view bytes) {
  const Array array = cli::decode_npy(bytes, "a.npy");
  const Array again = read_back([&] { return cli::decode_npy(cli::encode_npy(array), "b.npy"); });
  require(again.type() == array.type() && again.shape() == array.shape() &&
              std::ranges::equal(std::span(again.data(), again.size_bytes()),
                                 std::span(array.data(), array.size_bytes())),
          "a saved array is the same");
}

void sizes(std::string_view bytes) {
  const cli::SizeRanges ranges = cli::parse_size_ranges(bytes);
  const std::vector<Sizes> shapes = cli::bucket_shapes(ranges);
  require(!shapes.empty() && shapes.size() <= cli::kMostShapes, "the shapes are within the limit");
  require(std::ranges::adjacent_find(shapes, std::greater_equal()) == shapes.end(),
          "the shapes ascend");
  for (const Sizes& shape : shapes) require(cli::lie_within(shape, ranges), "a shape is in range");
  if (bytes.find("..") == std::string_view::npos) {
    require(read_back([&] { return cli::parse_sizes(bytes); }) == shapes.front(),
            "sizes with no range are one shape");
  }
}

void duration(std::string_view bytes) {
  const double seconds = parse_duration(bytes);
  require(seconds > 0 && seconds <= 365 * 86400, "a duration is positive, and at most a year");
}

void moment(std::string_view bytes) {
  const std::string shown = cli::format_moment(cli::parse_moment(bytes, kNow));
  require(cli::format_moment(read_back([&] { return cli::parse_moment(shown, kNow); })) == shown,
          "a printed moment is the same");
}

void plan(std::string_view bytes) {
  cli::Problems problems(make_source("plan.json", bytes));
  const cli::PlanFile file = cli::read_plan_file(problems, kNow);
  problems.require_none();
  size_t shapes = 0;
  for (const cli::PlanEntry& entry : file.entries) {
    require(!entry.kernel.value.empty() && entry.weight > 0, "an entry has a kernel and a weight");
    for (const cli::SizeGrid& grid : entry.sizes) shapes += grid.shapes.size();
  }
  require(shapes > 0 && shapes <= cli::kMostShapes, "the shapes are within the limit");
}

}  // namespace

const std::map<std::string, Parser>& parsers() {
  static const std::map<std::string, Parser> kParsers{
      {"kernel", kernel},     {"schedule", schedule}, {"npy", npy},  {"sizes", sizes},
      {"duration", duration}, {"moment", moment},     {"plan", plan}};
  return kParsers;
}

}  // namespace strop::fuzz

/// For libFuzzer. `STROP_FUZZ` names the parser.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  static const char* const kName = std::getenv("STROP_FUZZ");
  static const auto kParser = strop::fuzz::parsers().at(kName != nullptr ? kName : "kernel");
  try {
    kParser({bytes, size});
  } catch (const strop::InputError& refusal) {
    strop::fuzz::require(*refusal.what() != '\0', "a refusal gives its cause");
  }
  return 0;
}
