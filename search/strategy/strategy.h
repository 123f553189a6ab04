#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "search/space/chooser.h"

namespace strop {

/// A point of a search space: the option taken at each choice, by the choice's name.
using Answers = std::map<std::string, int64_t>;

/// A search space is whatever puts a sketch's questions to a chooser.
using Space = std::function<void(Chooser&)>;

/// Decides which point of a space to try next. The first is always the default schedule.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// A point that was neither proposed nor observed before. Empty when the search is over.
  virtual std::optional<Answers> propose() = 0;

  /// Tells what a point costs, or that it failed. It may come from an earlier run. A point that is
  /// observed again takes the new cost. Only the ratios of costs matter.
  virtual void observe(const Answers& answers, std::optional<double> cost) = 0;

  /// Once `propose` gives nothing: whether that is for want of points, not for want of gains.
  virtual bool exhausted() const = 0;
};

enum class StrategyKind : uint8_t { Evolutionary, Random, Exhaustive };

std::string to_string(StrategyKind kind);

/// Reads `evolutionary`, `random` or `exhaustive`. Throws InputError, with the choices.
StrategyKind parse_strategy(std::string_view name);

/// The same seed and the same observations give the same proposals.
std::unique_ptr<Strategy> make_strategy(StrategyKind kind, Space space, uint64_t seed);

}  // namespace strop
