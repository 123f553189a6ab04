#include "search/model/traffic.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace strop {
namespace {

/// Addresses that are this far apart compete for the same few places in a cache.
constexpr int64_t kPageBytes = 4096;

/// What a touch covers while some of the loops round it run.
struct Region {
  struct Dimension {
    double stride = 0;  ///< In bytes.
    double count = 1;
  };
  const Touch* touch = nullptr;
  std::vector<Dimension> dimensions;  ///< By ascending stride.
};

struct Footprint {
  double bytes = 0;  ///< In whole lines.
  double streams = 1;
  double crowding = 1;  ///< One over the share of a cache's sets that its lines can use.
};

/// What one buffer brings into one cache.
struct Flow {
  double bytes = 0;
  double streams = 0;
};

/// What a statement does to memory, with all that is nested in it.
struct Usage {
  std::vector<Region> regions;  ///< For one run.
  std::map<TensorId, Footprint> footprints;
  std::map<TensorId, std::array<Flow, kCacheLevels>> flows;  ///< For all of its runs.
  bool holds_busiest = false;

  double bytes() const {
    double sum = 0;
    for (const auto& [buffer, footprint] : footprints) sum += footprint.bytes;
    return sum;
  }
};

/// The share of reused lines that are gone. Replacement is not ideal, so there is no sharp edge.
double miss_rate(double bytes, int64_t capacity) {
  const double load = bytes / static_cast<double>(capacity);
  return 1 - (1 / (1 + (load * load * load * load)));
}

class TrafficCounter {
 public:
  TrafficCounter(const Function& function, const RegisterBuffers& registers, const Caches& caches,
                 const RunTree* busiest, Analysis& analysis)
      : function_(function),
        registers_(registers),
        line_(static_cast<double>(caches.line)),
        capacities_{caches.l1, caches.l2, caches.l3},
        busiest_(busiest),
        analysis_(analysis) {}

  void count(const RunTree& tree) {
    const Usage call = usage_of(tree, 0);
    std::ranges::reverse(analysis_.footprints);
    for (const auto& [buffer, flows] : call.flows) {
      for (size_t level = 0; level < kCacheLevels; ++level) {
        const double missed = miss_rate(call.bytes(), capacities_[level]);
        const double bytes = missed * flows[level].bytes;
        Traffic& traffic = analysis_.traffic[level];
        traffic.bytes += bytes;
        traffic.streams += missed * flows[level].streams;
        if (written_.contains(buffer)) traffic.written_bytes += bytes;
        if (prefetched_.contains(buffer)) traffic.prefetched_bytes += bytes;
      }
    }
  }

 private:
  Usage usage_of(const RunTree& tree, size_t depth) {
    Usage usage{.holds_busiest = &tree == busiest_};
    for (const Touch& touch : tree.touches) add_touch(touch, tree.runs, usage);
    for (const RunTree& child : tree.children) {
      add_usage(usage_of(child, depth + (tree.loop() != nullptr ? 1 : 0)), usage);
    }
    if (tree.loop() != nullptr) repeat(tree, depth, usage);
    return usage;
  }

  void add_touch(const Touch& touch, double runs, Usage& usage) {
    if (touch.kind == Touch::Kind::Write) written_.insert(touch.buffer);
    if (touch.kind == Touch::Kind::Hint) prefetched_.insert(touch.buffer);
    if (touch.kind == Touch::Kind::Hint || registers_.contains(touch.buffer) ||
        function_.buffer(touch.buffer).memory != Memory::Device) {
      return;
    }
    usage.regions.push_back({&touch});
    usage.footprints[touch.buffer] = {line_};
    usage.flows[touch.buffer].fill({runs * line_, runs});
  }

  static void add_usage(Usage part, Usage& usage) {
    std::ranges::move(part.regions, std::back_inserter(usage.regions));
    for (const auto& [buffer, footprint] : part.footprints) keep_larger(buffer, footprint, usage);
    for (const auto& [buffer, flows] : part.flows) {
      for (size_t level = 0; level < kCacheLevels; ++level) {
        usage.flows[buffer][level].bytes += flows[level].bytes;
        usage.flows[buffer][level].streams += flows[level].streams;
      }
    }
    usage.holds_busiest = usage.holds_busiest || part.holds_busiest;
  }

  /// The touches of one buffer mostly cover the same lines.
  static void keep_larger(TensorId buffer, const Footprint& footprint, Usage& usage) {
    Footprint& kept = usage.footprints[buffer];
    if (footprint.bytes > kept.bytes) kept = footprint;
  }

  /// Turns the usage of a loop's body into the loop's.
  void repeat(const RunTree& loop, size_t depth, Usage& usage) {
    const double iteration_bytes = usage.bytes();
    const std::map<TensorId, Footprint> iteration = usage.footprints;
    if (usage.holds_busiest) {
      const std::string& name = function_.var_names[static_cast<size_t>(loop.loop()->var)];
      analysis_.footprints.push_back({name, loop.longest, iteration_bytes});
    }
    for (Region& region : usage.regions) {
      const TensorId buffer = region.touch->buffer;
      const double stride = region.touch->strides[depth] * function_.buffer(buffer).type.bytes();
      if (stride == 0) continue;
      region.dimensions.push_back({stride, loop.trips()});
      std::ranges::sort(region.dimensions, {}, &Region::Dimension::stride);
      keep_larger(buffer, measure(region), usage);
    }
    for (auto& [buffer, flows] : usage.flows) {
      const Footprint& once = iteration.at(buffer);
      const Footprint& whole = usage.footprints.at(buffer);
      const double pressure = std::max(iteration_bytes, once.bytes * once.crowding);
      for (size_t level = 0; level < kCacheLevels; ++level) {
        const double missed = miss_rate(pressure, capacities_[level]);
        flows[level] = {std::lerp(loop.runs * whole.bytes, flows[level].bytes, missed),
                        std::lerp(loop.runs * whole.streams, flows[level].streams, missed)};
      }
    }
  }

  Footprint measure(const Region& region) const {
    const Buffer& buffer = function_.buffer(region.touch->buffer);
    auto stretch = static_cast<double>(region.touch->elements * buffer.type.bytes());
    double span = stretch;  // From the first byte to the last.
    double stretches = 1;
    int64_t spacing = kPageBytes;
    for (const auto& [stride, count] : region.dimensions) {
      const double wider = span + (stride * (count - 1));
      if (stretches == 1 && stride <= std::max(stretch, line_)) {
        stretch = wider;
      } else {
        stretches *= std::min(count, wider / span);  // Windows overlap.
        spacing = std::gcd(spacing, std::llround(stride));
      }
      span = wider;
    }
    stretch = std::max(stretch, line_);
    const double crowding = stretches > 1 ? static_cast<double>(spacing) / stretch : 1;
    return {stretch * stretches, stretches, std::max(crowding, 1.0)};
  }

  const Function& function_;
  const RegisterBuffers& registers_;
  double line_;
  std::array<int64_t, kCacheLevels> capacities_;
  const RunTree* busiest_;
  Analysis& analysis_;
  std::set<TensorId> written_;
  std::set<TensorId> prefetched_;
};

}  // namespace

void count_traffic(const Function& function, const RunTree& tree, const RegisterBuffers& registers,
                   const Caches& caches, const RunTree* busiest, Analysis& analysis) {
  TrafficCounter(function, registers, caches, busiest, analysis).count(tree);
}

}  // namespace strop
