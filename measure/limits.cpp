#include "measure/limits.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "core/compile/kernel.h"
#include "core/runtime/abi.h"
#include "core/support/error.h"
#include "core/support/integers.h"
#include "core/target/dot_product.h"
#include "core/target/host.h"
#include "measure/pinned_pool.h"
#include "measure/stopwatch.h"

namespace strop {
namespace {

constexpr Type kFloat = Type::float32();
constexpr int64_t kFloatBytes = 4;

/// Builds a program of one stage, `Y`, whose first axis `t` gives each thread one iteration.
class ProbeBuilder {
 public:
  explicit ProbeBuilder(const Target& target) : target_(target) {
    program_.name = "probe";
    thread_ = axis("t", target.threads);
  }

  const Axis& thread() const { return thread_; }

  Index size(const std::string& name) {
    return program_.sizes.emplace_back(program_.add_var(name));
  }

  Axis axis(const std::string& name, Index extent) {
    return {program_.add_var(name), std::move(extent)};
  }

  /// Adds an input with those axes, and reads it along them.
  Expr input(const std::string& name, const std::vector<Axis>& axes) {
    const TensorId tensor = add_tensor(name, axes);
    program_.parameters.push_back({.name = name, .read = tensor});
    std::vector<Index> subscripts;
    for (const Axis& axis : axes) subscripts.emplace_back(axis.var);
    return load(kFloat, tensor, std::move(subscripts));
  }

  std::shared_ptr<const Kernel> compile(Stage stage, const std::vector<Action>& actions) {
    stage.results = {add_tensor("Y", stage.axes)};
    program_.parameters.push_back({.name = "Y", .written = stage.id()});
    program_.stages.push_back(std::move(stage));
    Steps steps;
    for (const Action& action : actions) steps.push_back({"Y", action});
    steps.push_back({"Y", Parallel{"t"}});
    return std::make_shared<Kernel>(compile_object(program_, steps, target_));
  }

 private:
  TensorId add_tensor(const std::string& name, const std::vector<Axis>& axes) {
    Tensor tensor{.name = name, .type = kFloat};
    for (const Axis& axis : axes) tensor.shape.push_back(axis.extent);
    return program_.add_tensor(std::move(tensor));
  }

  Target target_;
  Program program_;
  Axis thread_;
};

/// Floats that start on a cache line. They are written, or they would all share one page of zeros.
class ProbeMemory {
 public:
  explicit ProbeMemory(int64_t bytes) : storage_((bytes + kLine) / kFloatBytes, 1.0F) {
    void* start = storage_.data();
    size_t space = storage_.size() * kFloatBytes;
    start_ = static_cast<float*>(std::align(kLine, bytes, start, space));
  }

  void* at(int64_t byte) const { return start_ + (byte / kFloatBytes); }

 private:
  static constexpr int64_t kLine = 64;

  std::vector<float> storage_;
  float* start_;
};

/// A kernel with its arguments, and the operations or bytes that a call gets through.
struct Probe {
  std::shared_ptr<const Kernel> kernel;
  std::vector<std::shared_ptr<const ProbeMemory>> memory;
  std::vector<void*> pointers;
  std::vector<int64_t> sizes;
  double amount = 0;

  void call() const {
    if ((*kernel)(pointers, sizes) != STROP_OK) throw InternalError("a probe of the limits failed");
  }
};

/// A limit is the best that the machine can do, so here the fastest call counts.
double best_rate(const PinnedPool& pool, const Probe& probe, double seconds_to_spend) {
  double fastest = std::numeric_limits<double>::infinity();
  pool.wake();
  const Stopwatch total;
  for (int calls = 0; calls < 3 || total.seconds() < seconds_to_spend; ++calls) {
    const Stopwatch stopwatch;
    probe.call();
    fastest = std::min(fastest, stopwatch.seconds());
  }
  return probe.amount / fastest;
}

/// Taken as a kernel's sample is: a call to warm up, and then the mean over a millisecond.
double present_rate(const Probe& probe) {
  probe.call();
  const Stopwatch stopwatch;
  double amount = 0;
  while (stopwatch.seconds() < 1e-3 || amount == 0) {
    probe.call();
    amount += probe.amount;
  }
  return amount / stopwatch.seconds();
}

/// A matmul's register tile, over and over on operands that stay in the nearest cache. It is
/// unrolled, or a busy sibling thread would slow it more than it does a tuned kernel.
Probe arithmetic_probe(const Target& target) {
  constexpr int64_t kRows = 6;
  constexpr int64_t kDepth = 64;
  constexpr int64_t kRepeats = 2000;
  const int64_t columns = target.lanes(kFloat) * (target.isa.vector_registers / 8);

  ProbeBuilder probe(target);
  const Axis m = probe.axis("m", kRows);
  const Axis n = probe.axis("n", columns);
  const Axis r = probe.axis("r", kRepeats);
  const Axis k = probe.axis("k", kDepth);
  const Expr a = probe.input("A", {k, m});
  const Expr b = probe.input("B", {k, n});
  const auto kernel =
      probe.compile({.axes = {probe.thread(), m, n},
                     .values = {binary(Op::Mul, a, b)},
                     .reduction = Reduction{{r, k}, plain_reducer(Op::Add, kFloat)}},
                    {Split{"k", 4, "ko", "ki"}, Reorder{{"r", "ko", "ki", "m", "n"}},
                     AccumulateAt{"t"}, Unroll{"ki"}, Unroll{"m"}, Vectorize{"n"}});

  const auto operands = std::make_shared<ProbeMemory>(kDepth * columns * kFloatBytes);
  const auto results =
      std::make_shared<ProbeMemory>(target.threads * kRows * columns * kFloatBytes);
  return {.kernel = kernel,
          .memory = {operands, results},
          .pointers = {operands->at(0), operands->at(0), results->at(0)},
          .amount = static_cast<double>(2 * kRows * columns * kDepth * kRepeats * target.threads)};
}

/// Each thread sums its K rows of `width` floats, R times over.
std::shared_ptr<const Kernel> reading_kernel(const Target& target, int64_t width) {
  ProbeBuilder probe(target);
  const Axis k = probe.axis("k", probe.size("K"));
  const Axis r = probe.axis("r", probe.size("R"));
  const Axis n = probe.axis("n", width);
  return probe.compile({.axes = {probe.thread(), n},
                        .values = {probe.input("X", {probe.thread(), k, n})},
                        .reduction = Reduction{{r, k}, plain_reducer(Op::Add, kFloat)}},
                       {Reorder{{"r", "k", "n"}}, AccumulateAt{"t"}, Vectorize{"n"}});
}

/// Each thread negates its K rows of `width` floats. A plain copy might become a call of memcpy.
std::shared_ptr<const Kernel> copying_kernel(const Target& target, int64_t width) {
  ProbeBuilder probe(target);
  const std::vector<Axis> axes{probe.thread(), probe.axis("k", probe.size("K")),
                               probe.axis("n", width)};
  return probe.compile({.axes = axes, .values = {unary(Op::Neg, probe.input("X", axes))}},
                       {Vectorize{"n"}});
}

/// From half the nearest cache to well past the last, by factors of four.
std::vector<int64_t> footprints(const Target& target) {
  constexpr int64_t kLargestCache = int64_t{64} << 20;
  const int64_t beyond_caches = 2 * std::min(target.caches.l3, kLargestCache);
  std::vector<int64_t> bytes{round_up(target.caches.l1 / 2, 4096) * target.threads};
  while (bytes.back() < beyond_caches) bytes.push_back(4 * bytes.back());
  return bytes;
}

/// Whether reading or copying moves more depends on the level, and the limit is the better one.
class MemoryProbes {
 public:
  MemoryProbes(const Target& target, int64_t largest_footprint)
      : threads_(target.threads),
        width_(8 * target.lanes(kFloat)),
        reading_(reading_kernel(target, width_)),
        copying_(copying_kernel(target, width_)),
        memory_(std::make_shared<ProbeMemory>(largest_footprint)),
        sums_(std::make_shared<ProbeMemory>(row_bytes())) {}

  /// Reading and copying, over as many pairs of rows as fit in the footprint.
  std::vector<Probe> within(int64_t footprint) const {
    const int64_t rows = footprint / row_bytes() / 2 * 2;
    const int64_t bytes = rows * row_bytes();
    const int64_t repeats = ceil_div(threads_ << 22, bytes);
    return {{.kernel = reading_,
             .memory = {memory_, sums_},
             .pointers = {memory_->at(0), sums_->at(0)},
             .sizes = {rows, repeats},
             .amount = static_cast<double>(bytes * repeats)},
            {.kernel = copying_,
             .memory = {memory_},
             .pointers = {memory_->at(0), memory_->at(bytes / 2)},
             .sizes = {rows / 2},
             .amount = static_cast<double>(bytes)}};
  }

 private:
  int64_t row_bytes() const { return width_ * kFloatBytes * threads_; }

  int64_t threads_;
  int64_t width_;
  std::shared_ptr<const Kernel> reading_;
  std::shared_ptr<const Kernel> copying_;
  std::shared_ptr<const ProbeMemory> memory_;
  std::shared_ptr<const ProbeMemory> sums_;
};

std::vector<Bandwidth> measure_bandwidths(const Target& target, const PinnedPool& pool) {
  constexpr double kSecondsEach = 0.003;
  const MemoryProbes probes(target, footprints(target).back());
  std::vector<Bandwidth> bandwidths;
  for (const int64_t footprint : footprints(target)) {
    double rate = 0;
    for (const Probe& probe : probes.within(footprint)) {
      rate = std::max(rate, best_rate(pool, probe, kSecondsEach));
    }
    bandwidths.push_back({footprint, rate});
  }
  return bandwidths;
}

/// Interpolates between the measured footprints, on a logarithmic scale.
double bandwidth_at(const std::vector<Bandwidth>& bandwidths, double bytes) {
  const auto above = std::ranges::find_if(bandwidths, [&](const Bandwidth& point) {
    return static_cast<double>(point.footprint) > bytes;
  });
  if (above == bandwidths.begin()) return bandwidths.front().bytes_per_second;
  if (above == bandwidths.end()) return bandwidths.back().bytes_per_second;
  const Bandwidth& below = *std::prev(above);
  const auto from_below = [&](double size) {
    return std::log(size / static_cast<double>(below.footprint));
  };
  return std::lerp(below.bytes_per_second, above->bytes_per_second,
                   from_below(bytes) / from_below(static_cast<double>(above->footprint)));
}

/// The float32 operations that would take as long. A vector holds more of the narrowest numbers
/// that the program computes, or that a dot-product instruction takes.
double float32_operations(const Program& program, const Isa& isa) {
  int bytes = 8;
  for (const Stage& stage : program.stages) {
    bytes = std::min(bytes, program.tensor(stage.id()).type.bytes());
    if (!stage.reduction || plain_operation(stage.reduction->reducer) != Op::Add) continue;
    if (const std::optional<DotProduct> dot = as_dot_product(stage.values.front(), isa)) {
      bytes = std::min(bytes, dot->instruction->left.bytes());
    }
  }
  return count_work(program).operations * bytes / kFloatBytes;
}

double arithmetic_seconds(const Limits& limits, const Program& program) {
  return float32_operations(program, limits.isa) / limits.operations_per_second;
}

double memory_seconds(const Limits& limits, const Program& program) {
  const double bytes = count_work(program).bytes;
  return limits.bandwidths.empty() ? 0 : bytes / bandwidth_at(limits.bandwidths, bytes);
}

}  // namespace

Limits measure_limits(const Target& target) {
  if (!host_runs(target.isa)) {
    throw InputError("this machine cannot run code for {}, so it cannot time it", target.name());
  }
  const PinnedPool pool(target.threads);
  return {.operations_per_second = best_rate(pool, arithmetic_probe(target), 0.04),
          .bandwidths = measure_bandwidths(target, pool),
          .isa = target.isa};
}

double roofline_seconds(const Limits& limits, const Program& program) {
  return std::max(arithmetic_seconds(limits, program), memory_seconds(limits, program));
}

Bound bound_of(const Limits& limits, const Program& program) {
  return arithmetic_seconds(limits, program) > memory_seconds(limits, program) ? Bound::Arithmetic
                                                                               : Bound::Memory;
}

std::function<double()> roofline_sampler(const Target& target, const Program& program,
                                         Bound bound) {
  if (bound == Bound::Arithmetic) {
    return
        [probe = arithmetic_probe(target), operations = float32_operations(program, target.isa)] {
          return operations / present_rate(probe);
        };
  }
  // A kernel with no elements still gets a time, which ratios need.
  const double bytes = std::max(count_work(program).bytes, 1.0);
  const std::vector<int64_t> measured = footprints(target);
  const int64_t footprint = std::clamp(static_cast<int64_t>(bytes), measured[0], measured.back());
  return [probes = MemoryProbes(target, footprint).within(footprint), bytes] {
    return bytes / std::max(present_rate(probes[0]), present_rate(probes[1]));
  };
}

}  // namespace strop
