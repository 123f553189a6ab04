#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"
#include "search/space/chooser.h"

namespace strop {

/// What the rules of a sketch share while they write a schedule.
struct Draft {
  Program program;  ///< As the steps so far have left it.
  const Target& target;
  Chooser& chooser;
  Steps steps;
};

/// The two loops that a split leaves.
struct SplitLoops {
  std::string outer;
  std::string inner;
};

/// Writes one stage's steps, and asks the questions about it.
class StageDraft {
 public:
  StageDraft(Draft& draft, const Stage& stage);

  const Program& program() const { return draft_.program; }
  const Target& target() const { return draft_.target; }
  const Stage& stage() const { return stage_; }
  const std::string& name() const { return draft_.program.tensor(stage_.id()).name; }
  const std::string& name_of(const Axis& axis) const { return draft_.program.name_of(axis.var); }
  Type lane_type() const { return draft_.program.lane_type(stage_); }
  std::vector<std::string> names_of(const std::vector<Axis>& axes) const;

  /// The name of this stage's axis for the dimension of the result that is `axis` in `other`.
  const std::string& counterpart(const Axis& axis, const Stage& other) const;

  /// The options may come in any order and repeat. The nearest stands in for `preferred`.
  int64_t choose(std::string_view question, std::vector<int64_t> options, int64_t preferred) const;
  bool decide(std::string_view question, bool preferred) const;

  /// Whether to use threads for so many iterations. It asks only where the answer is in doubt.
  bool decide_on_threads(int64_t iterations, std::string_view question = "parallel") const;

  void add(Action action) const;

  /// The outer loop is named `loop.role`, and the inner one keeps the name.
  SplitLoops split(const std::string& loop, int64_t factor, std::string_view role) const;

  /// The new stage is named `stage.partial`.
  void rfactor(const Axis& axis, int64_t factor) const;

  /// Fuses adjacent loops into one, and returns its name.
  std::string fuse(const std::vector<std::string>& loops) const;

  void reorder(const std::vector<std::vector<std::string>>& groups) const;

 private:
  Draft& draft_;
  const Stage& stage_;
};

/// The options, each cut down to `limit`.
std::vector<int64_t> capped(std::vector<int64_t> options, int64_t limit);

/// The size near `wanted`, in multiples of `unit`, that cuts `extent` into equal blocks whose
/// number is a multiple of `shares`.
int64_t balanced(int64_t extent, int64_t wanted, int64_t unit, int64_t shares = 1);

}  // namespace strop
