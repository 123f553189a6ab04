#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/support/error.h"

namespace strop {

/// Why a schedule is illegal.
class ScheduleError : public InputError {
 public:
  ScheduleError(const Steps& steps, size_t position, const std::string& cause);

  size_t step;  ///< The position of the step to blame.
  std::string reason;
};

/// A value that a step set, and the position of that step, to blame if it proves illegal later.
template <typename Value>
struct Directive {
  Value value;
  size_t step = 0;
};

struct Loop {
  Var var{};
  bool reduced = false;
  std::optional<TensorId> dependence;  ///< A result through which its iterations have an order.
  LoopKind kind = LoopKind::Serial;
  size_t kind_step = 0;
  int64_t unroll = 1;  ///< A serial loop's iterations in each trip.
  int dimension = 0;   ///< Of a loop that is bound to blocks or threads.

  bool is_static() const { return strop::is_static(kind); }
};

/// `whole = outer * length + inner`. The length is the factor or, with parts, at most that.
struct SplitRelation {
  Var whole{};
  Var outer{};
  Var inner{};
  int64_t factor = 1;
  int64_t parts = 0;
  int64_t unit = 1;
  size_t step = 0;
};

/// `whole = outer * extent of inner + inner`, where the loop over `whole` replaced the other two.
struct FuseRelation {
  Var whole{};
  Var outer{};
  Var inner{};
};

using Relation = std::variant<SplitRelation, FuseRelation>;

/// The body of one loop of one stage.
struct Level {
  TensorId stage{};
  Var loop{};
  bool operator==(const Level&) const = default;
};

struct Packing {
  TensorId tensor{};
  Var loop{};
};

struct Prefetching {
  TensorId tensor{};
  Var loop{};
  Var ahead{};
  int64_t distance = 0;
};

struct Sharing {
  TensorId tensor{};
  Var loop{};
  int64_t pad = 0;
  int64_t buffers = 1;
  bool transposed = false;
};

/// How one stage is computed.
struct Nest {
  std::vector<Loop> loops;          ///< Outermost first.
  std::vector<Relation> relations;  ///< How the axes became the loops, in the order of the steps.
  std::optional<Directive<Level>> level;  ///< Where it is computed. Absent: once, at the top.
  std::optional<Directive<Var>> accumulator;
  std::vector<Directive<Packing>> packs;
  std::vector<Directive<TensorId>> layouts;
  std::vector<Directive<Prefetching>> prefetches;
  std::vector<Directive<Sharing>> shares;
  std::optional<Directive<std::array<Var, 3>>> tensor_cores;  ///< Rows, columns and depth.

  /// The number of loops outside the loop over `var`.
  size_t depth_of(Var var) const;

  /// The variables of the first `depth` loops.
  std::vector<Var> outer_vars(size_t depth) const;

  /// The number of loops outside a reduction's accumulator.
  size_t accumulator_depth() const;

  /// The number of loops outside the first of that kind, or of all the loops if there is none.
  size_t depth_of(LoopKind kind) const;

  /// Null if no loop is vectorized.
  const Loop* vector_loop() const;

  bool reduces_across_threads() const;
};

/// A program with steps applied. Inlining and rfactor have rewritten its stages, and stages that
/// no output depends on are gone.
struct Schedule {
  Program program;
  std::map<TensorId, Nest> nests;  ///< By the id of each stage.
};

/// Applies the steps and checks the result. Throws ScheduleError; what it accepts can be lowered.
Schedule make_schedule(const Program& program, const Steps& steps);

/// The stage at the top in whose loops this one runs, which may be itself.
const Stage& outermost_host(const Schedule& schedule, const Stage& stage);

/// Whether a thread loop, of the level's stage or of one of its hosts, encloses the level.
bool is_inside_threads(const Schedule& schedule, const Level& level);

/// Whether make_schedule accepts the steps.
bool is_legal(const Program& program, const Steps& steps);

}  // namespace strop
