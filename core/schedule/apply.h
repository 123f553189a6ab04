#pragma once

#include <string>
#include <vector>

#include "core/schedule/schedule.h"

namespace strop {

/// The stage that a step acts on. Its look-ups throw InputError with the legal choices.
class StageEditor {
 public:
  StageEditor(Schedule& schedule, const std::string& stage_name, size_t step);

  Schedule& schedule() const { return schedule_; }
  Program& program() const { return schedule_.program; }
  TensorId id() const { return id_; }
  const std::string& name() const { return program().tensor(id_).name; }
  Stage& stage() const;
  Nest& nest() const { return schedule_.nests.at(id_); }
  size_t step() const { return step_; }

  /// The position of a loop in the nest.
  size_t find_loop(const std::string& loop_name) const;
  Var loop_var(const std::string& loop_name) const {
    return nest().loops[find_loop(loop_name)].var;
  }

  /// A variable for a new loop, whose name no other loop of the stage has.
  Var new_loop_var(const std::string& loop_name) const;

  /// A step of any stage that holds on to one of this stage's loops, described, or nothing.
  std::string attachment(Var loop) const;

  /// Refuses a loop whose iterations have an order. It "cannot be `action`".
  void require_independent(const Loop& loop, std::string_view action) const;

  template <typename Value>
  Directive<Value> directive(Value value) const {
    return {std::move(value), step_};
  }

 private:
  Schedule& schedule_;
  TensorId id_{};
  size_t step_;
};

/// A loop for each axis of the stage.
Nest plain_nest(const Stage& stage);

/// The first half of `make_schedule`, without the checks that later steps could yet satisfy.
Schedule apply_steps(const Program& program, const Steps& steps);

// Each checks what can be checked before the other steps are known, and throws InputError.
void apply(const Split& split, const StageEditor& editor);
void apply(const Fuse& fuse, const StageEditor& editor);
void apply(const Reorder& reorder, const StageEditor& editor);
void apply(const Vectorize& vectorize, const StageEditor& editor);
void apply(const Unroll& unroll, const StageEditor& editor);
void apply(const Parallel& parallel, const StageEditor& editor);
void apply(const Inline& step, const StageEditor& editor);
void apply(const Rfactor& rfactor, const StageEditor& editor);
void apply(const ComputeAt& compute, const StageEditor& editor);
void apply(const AccumulateAt& accumulate, const StageEditor& editor);
void apply(const Pack& pack, const StageEditor& editor);
void apply(const Layout& layout, const StageEditor& editor);
void apply(const PrefetchAt& prefetch, const StageEditor& editor);
void apply(const BindTo& bind, const StageEditor& editor);
void apply(const Share& share, const StageEditor& editor);
void apply(const Tensorize& tensorize, const StageEditor& editor);

/// Refuses a factor or a distance outside [least, 2^30].
void check_factor(int64_t factor, int64_t least = 1);

}  // namespace strop
