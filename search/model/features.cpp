#include "search/model/features.h"

#include <algorithm>
#include <cmath>

#include "search/model/estimate.h"

namespace strop {
namespace {

constexpr size_t kLoopsDescribed = 3;
constexpr size_t kFootprintsDescribed = 5;

class FeatureList {
 public:
  void add(double value) { values_.push_back(static_cast<float>(value)); }
  void add_ratio(double part, double whole) { add(whole > 0 ? part / whole : 0); }
  std::vector<float> values() && { return std::move(values_); }

 private:
  std::vector<float> values_;
};

void add_loop(const LoopWork& loop, double all_instructions, FeatureList& list) {
  list.add_ratio(loop.instructions(), all_instructions);
  list.add_ratio(loop.iterations, loop.runs);
  list.add(loop.unroll);
  list.add(loop.registers);
  list.add_ratio(loop.operations(), loop.iterations);
  list.add_ratio(loop.instructions() * loop.unroll, loop.iterations);
  list.add_ratio(loop.loads, loop.instructions());
  list.add_ratio(loop.prefetches, loop.instructions());
  list.add_ratio(loop.chain, loop.instructions());
}

void add_traffic(const Traffic& traffic, double operations, FeatureList& list) {
  list.add_ratio(traffic.bytes, operations);
  list.add_ratio(traffic.written_bytes, operations);
  list.add_ratio(traffic.streams, operations);
  list.add_ratio(traffic.prefetched_bytes, traffic.bytes);
}

}  // namespace

Features features_of(const Program& program, const Steps& steps, const Target& target) {
  const Analysis analysis = analyze(program, steps, target);
  const TimeEstimate estimate = estimate_time(analysis, target);
  double instructions = 0;
  for (const LoopWork& loop : analysis.loops) instructions += loop.instructions();
  const double operations =
      analysis.total(&LoopWork::vector_operations) + analysis.total(&LoopWork::scalar_operations);

  FeatureList list;
  for (const double demand : estimate.demands) list.add_ratio(demand, estimate.seconds);
  for (const auto count :
       {&LoopWork::scalar_operations, &LoopWork::loads, &LoopWork::stores, &LoopWork::scattered,
        &LoopWork::masked, &LoopWork::prefetches, &LoopWork::runs}) {
    list.add_ratio(analysis.total(count), operations);
  }
  for (const Traffic& traffic : analysis.traffic) add_traffic(traffic, operations, list);
  for (size_t i = 0; i < kLoopsDescribed; ++i) {
    add_loop(i < analysis.loops.size() ? analysis.loops[i] : LoopWork{}, instructions, list);
  }
  for (size_t outward = 1; outward <= kFootprintsDescribed; ++outward) {
    const size_t depth = analysis.footprints.size();
    list.add(outward <= depth ? analysis.footprints[depth - outward].bytes : 0);
  }

  const int busiest = analysis.loops.front().launch;
  const LaunchShape launch = busiest < 0 ? LaunchShape{} : analysis.launches[busiest];
  for (const int64_t size : {launch.blocks, launch.threads, launch.shared_bytes}) {
    list.add(static_cast<double>(size));
  }
  return {estimate.seconds, std::move(list).values()};
}

}  // namespace strop
