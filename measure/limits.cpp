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

  Kernel compile(Stage stage, const std::vector<Action>& actions) {
    stage.results = {add_tensor("Y", stage.axes)};
    program_.parameters.push_back({.name = "Y", .written = stage.id()});
    program_.stages.push_back(std::move(stage));
    Steps steps;
    for (const Action& action : actions) steps.push_back({"Y", action});
    steps.push_back({"Y", Parallel{"t"}});
    return Kernel(compile_object(program_, steps, target_));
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

/// A limit is the best that the machine can do, so here the fastest call counts.
double fastest_call(const PinnedPool& pool, const Kernel& kernel,
                    const std::vector<void*>& pointers, const std::vector<int64_t>& sizes,
                    double seconds_to_spend) {
  double fastest = std::numeric_limits<double>::infinity();
  pool.wake();
  const Stopwatch total;
  for (int calls = 0; calls < 3 || total.seconds() < seconds_to_spend; ++calls) {
    const Stopwatch stopwatch;
    if (kernel(pointers, sizes) != STROP_OK) throw InternalError("a probe of the limits failed");
    fastest = std::min(fastest, stopwatch.seconds());
  }
  return fastest;
}

/// A matmul's register tile, over and over on operands that stay in the nearest cache.
double measure_arithmetic(const Target& target, const PinnedPool& pool) {
  constexpr int64_t kRows = 6;
  constexpr int64_t kDepth = 48;
  constexpr int64_t kRepeats = 2000;
  const int64_t columns = target.lanes(kFloat) * (target.isa.vector_registers / 8);

  ProbeBuilder probe(target);
  const Axis m = probe.axis("m", kRows);
  const Axis n = probe.axis("n", columns);
  const Axis r = probe.axis("r", kRepeats);
  const Axis k = probe.axis("k", kDepth);
  const Expr a = probe.input("A", {k, m});
  const Expr b = probe.input("B", {k, n});
  const Kernel kernel = probe.compile(
      {.axes = {probe.thread(), m, n},
       .values = {binary(Op::Mul, a, b)},
       .reduction = Reduction{{r, k}, plain_reducer(Op::Add, kFloat)}},
      {Reorder{{"r", "k", "m", "n"}}, AccumulateAt{"t"}, Unroll{"m"}, Vectorize{"n"}});

  const ProbeMemory operands(kDepth * columns * kFloatBytes);
  const ProbeMemory results(target.threads * kRows * columns * kFloatBytes);
  const double seconds =
      fastest_call(pool, kernel, {operands.at(0), operands.at(0), results.at(0)}, {}, 0.04);
  return static_cast<double>(2 * kRows * columns * kDepth * kRepeats * target.threads) / seconds;
}

/// Each thread sums its K rows of `width` floats, R times over.
Kernel reading_probe(const Target& target, int64_t width) {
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
Kernel copying_probe(const Target& target, int64_t width) {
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
std::vector<Bandwidth> measure_bandwidths(const Target& target, const PinnedPool& pool) {
  constexpr double kSecondsEach = 0.003;
  const int64_t width = 8 * target.lanes(kFloat);
  const int64_t row_bytes = width * kFloatBytes * target.threads;
  const Kernel reading = reading_probe(target, width);
  const Kernel copying = copying_probe(target, width);
  const ProbeMemory memory(footprints(target).back());
  const ProbeMemory sums(row_bytes);

  std::vector<Bandwidth> bandwidths;
  for (const int64_t footprint : footprints(target)) {
    const int64_t rows = footprint / row_bytes;
    const int64_t repeats = ceil_div(int64_t{target.threads} << 22, footprint);
    const double read_seconds =
        fastest_call(pool, reading, {memory.at(0), sums.at(0)}, {rows, repeats}, kSecondsEach) /
        static_cast<double>(repeats);
    const double copy_seconds = fastest_call(
        pool, copying, {memory.at(0), memory.at(footprint / 2)}, {rows / 2}, kSecondsEach);
    bandwidths.push_back(
        {footprint, static_cast<double>(footprint) / std::min(read_seconds, copy_seconds)});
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

/// The narrowest numbers that the program computes, of which a vector holds the most.
int narrowest_bytes(const Program& program) {
  int bytes = 8;
  for (const Stage& stage : program.stages) {
    bytes = std::min(bytes, program.tensor(stage.id()).type.bytes());
  }
  return bytes;
}

}  // namespace

Limits measure_limits(const Target& target) {
  if (!host_runs(target.isa)) {
    throw InputError("this machine cannot run code for {}, so it cannot time it", target.name());
  }
  const PinnedPool pool(target.threads);
  return {.operations_per_second = measure_arithmetic(target, pool),
          .bandwidths = measure_bandwidths(target, pool)};
}

double roofline_seconds(const Limits& limits, const Program& program) {
  const Work work = count_work(program);
  const double peak = limits.operations_per_second * kFloatBytes / narrowest_bytes(program);
  const double memory_seconds =
      limits.bandwidths.empty() ? 0 : work.bytes / bandwidth_at(limits.bandwidths, work.bytes);
  return std::max(work.operations / peak, memory_seconds);
}

}  // namespace strop
