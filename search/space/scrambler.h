#pragma once

#include <string>
#include <vector>

#include "core/schedule/schedule.h"
#include "core/target/target.h"
#include "search/space/dice.h"

namespace strop {

/// Proposes steps blindly and keeps the legal ones, so it explores whatever the rules allow. These
/// are the moves that suit any target. Each kind of target adds its own, and plays them in the
/// order that leaves the most steps legal.
class Scrambler {
 public:
  Scrambler(const Program& program, const Target& target, Dice& dice);

  /// Returns false, and changes nothing, if the sample is illegal.
  bool start_from_sketch();

  const Steps& steps() const { return steps_; }

 protected:
  Dice& dice() const { return dice_; }
  const Target& target() const { return target_; }
  const Schedule& schedule() const { return schedule_; }
  const Nest& nest(TensorId stage) const { return schedule_.nests.at(stage); }
  const Stage& definition(TensorId stage) const { return *schedule_.program.producer(stage); }
  std::string name(TensorId tensor) const { return schedule_.program.tensor(tensor).name; }
  std::string name(const Loop& loop) const { return schedule_.program.name_of(loop.var); }
  std::string any_loop(TensorId stage) { return name(dice_.pick(nest(stage).loops)); }
  std::vector<TensorId> stages_last_first() const;
  std::vector<TensorId> tensors_loaded(TensorId stage) const;

  // These return whether the result is legal, and otherwise change nothing.
  bool adopt(Steps steps);
  bool propose(TensorId stage, Action action);
  bool split(TensorId stage, const std::string& loop, int64_t factor);  ///< `ko` and `ki`, of `k`.

  void rewrite_graph(TensorId stage);
  void reshape_loops(TensorId stage);
  void place(TensorId stage);
  void unroll(TensorId stage);
  void attach_buffers(TensorId stage);

 private:
  void fuse(TensorId stage);
  void reorder(TensorId stage);
  void vectorize_part(TensorId stage);
  std::vector<Level> levels_round_readers(TensorId tensor) const;

  const Program& program_;
  const Target& target_;
  Dice& dice_;
  Steps steps_;
  Schedule schedule_;
};

}  // namespace strop
