#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "search/model/ranker.h"
#include "search/strategy/point.h"

namespace strop {

/// Decides which point of a space to try next. The first is always the default schedule.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// A point that was neither proposed nor observed before. Empty when the search is over.
  /// Earlier proposals need not have been observed yet.
  virtual std::optional<Answers> propose() = 0;

  /// What a proposal that is not yet observed was expected to cost, if the strategy has a model.
  virtual std::optional<double> expected_cost(const Answers& /*answers*/) const {
    return std::nullopt;
  }

  /// Tells what a point costs, or that it failed. It may come from an earlier run. A point that is
  /// observed again takes the new cost. Only the ratios of costs matter.
  virtual void observe(const Answers& answers, std::optional<double> cost) = 0;

  /// After the observations of a search that was paused: its last proposals, this many, gained
  /// nothing.
  virtual void resume(int64_t /*fruitless_proposals*/) {}

  /// Once `propose` gives nothing: whether that is for want of points, not for want of gains.
  virtual bool exhausted() const = 0;
};

/// The features of a point's schedule. Empty if it does not lower.
using Describer = std::function<std::optional<Features>(const Answers&)>;

/// What the evolutionary strategy knows before any trial. By default, nothing.
struct Guidance {
  Describer describe = [](const Answers&) { return Features{}; };
  std::vector<Answers> leads;           ///< Wishes to try right after the default, in this order.
  std::vector<SampleGroup> experience;  ///< Timings that are not of this space's points.
};

enum class StrategyKind : uint8_t { Evolutionary, Random, Exhaustive };

std::string to_string(StrategyKind kind);

/// Reads `evolutionary`, `random` or `exhaustive`. Throws InputError, with the choices.
StrategyKind parse_strategy(std::string_view name);

/// The same seed and the same observations give the same proposals.
std::unique_ptr<Strategy> make_strategy(StrategyKind kind, Space space, uint64_t seed,
                                        Guidance guidance = {});

}  // namespace strop
