#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/builder/names.h"
#include "core/builder/trace.h"
#include "core/frontend/reach.h"

namespace strop::builder {

/// A place in a stage at which values of the trace are worked out.
struct Site {
  std::string stage;  ///< The tensor that the stage goes by, without a version.
  Substitution vars;  ///< The trace's variables in those of the program.
  Reach reach;

  /// Those that run over the whole of a fixed range, as the stage's own do.
  std::vector<Counter> axes;
  Names axis_names;

  /// Whether some points of `axes` may not get here.
  bool guarded = false;

  std::set<Var> from_data;      ///< Variables of the program that index analysis cannot follow.
  std::set<TensorId> changing;  ///< The tensors of the program that the stage assigns.

  Site assuming(const Expr& condition, bool outcome) const;
  Site sometimes() const;

  /// Inside a loop that is no axis, with nothing known yet of its range.
  Site with_counter(Var in_trace, Var in_program) const;
};

/// A reduction that has a stage, whose axes are those counters of the trace.
struct Hoisted {
  std::vector<Counter> axes;
  std::vector<TensorId> results;
};

/// A program, as it is being made of a trace.
class Assembly {
 public:
  Assembly(const Trace& source, std::set<SlotId> kept, const std::string& name);

  /// Gives the trace's size a symbol, if it has none yet.
  void add_size(Var size);

  /// A site outside all loops.
  Site site(const std::string& stage) const { return {stage, sizes_, Reach(facts_)}; }

  /// Throws EarlierError if it has a size that no argument gives.
  Index translate(const Index& index, const Substitution& vars) const;
  std::vector<Index> translate(const std::vector<Index>& shape) const;

  /// Adds axes for counters with fixed extents, and moves `site` inside them.
  std::vector<Axis> add_axes(const std::vector<Counter>& counters, Site& site);

  /// A variable for a loop that is no axis, or for a bound of one.
  Var add_counter(const Counter& counter, std::string_view suffix = "");

  /// Throws EarlierError for a placeholder that is no argument.
  TensorId latest(TensorId tensor);

  /// A tensor for the next value of the trace's, which becomes the latest.
  TensorId add_version(TensorId tensor);

  /// A tensor that the trace lacks.
  TensorId add_temporary(const std::string& name, Type type, std::vector<Index> shape = {});

  /// A tensor to keep one of the slot's values in. Throws EarlierError if it is too wide for any.
  TensorId add_snapshot(SlotId slot, Type type);

  void require(const Index& slack, const std::string& message);

  /// Numbers the versions, and hands the program over.
  Program finish() &&;

  const Trace& trace;
  const std::set<SlotId> snapshots;
  Program program;
  std::map<SlotId, std::vector<TensorId>> taken;  ///< The snapshots so far: a tensor for each leaf.
  std::map<SlotId, Hoisted> hoisted;

 private:
  Substitution sizes_;
  Facts facts_;
  Names temporaries_;
  std::map<TensorId, std::vector<TensorId>> versions_;
};

}  // namespace strop::builder
