#include "core/schedule/domain.h"

#include <algorithm>
#include <utility>

#include "core/support/error.h"
#include "core/support/overloaded.h"

namespace strop {
namespace {

Sweep whole_sweep(const Window& window) { return {.range = {0, window.extent - 1}, .whole = true}; }

bool is_point(const Sweep& sweep) { return sweep.range.low == sweep.range.high; }

/// In size symbols alone, so that it is the same in every iteration of the outer loops.
Index block_length(const SplitRelation& split, const Index& capacity) {
  // Round a longer formula, these divisions would make each proof take exponential time.
  if (split.parts == 0 || !(capacity.as_constant() || capacity.as_var())) {
    return std::clamp<int64_t>(capacity.as_constant().value_or(split.factor), 1, split.factor);
  }
  const Index blocks = ceil_div(capacity, split.factor * split.parts) * split.parts;
  const Index length = ceil_div(ceil_div(capacity, split.unit), blocks) * split.unit;
  return length == 0 ? Index(1) : length;
}

Sweep join_split(const Sweep& outer, const Sweep& inner, const Index& length,
                 const Window& window) {
  if (outer.whole && inner.whole) return whole_sweep(window);
  const Index low = (outer.range.low * length) + inner.range.low;
  const Index high = require_short((outer.range.high * length) + inner.range.high);
  return {.range = {low, low == high ? high : min(high, window.extent - 1)},
          .exact = outer.exact && inner.exact && (is_point(outer) || inner.whole)};
}

std::pair<Sweep, Sweep> part_fuse(const Sweep& fused, const Window& outer, const Window& inner) {
  if (fused.whole) return {whole_sweep(outer), whole_sweep(inner)};
  const Range rows{floor_div(fused.range.low, inner.extent),
                   floor_div(fused.range.high, inner.extent)};
  if (!is_point(fused)) {
    return {{.range = rows, .exact = false}, {.range = {0, inner.extent - 1}, .exact = false}};
  }
  const Index column = floor_mod(fused.range.low, inner.extent);
  return {{.range = rows, .exact = fused.exact}, {.range = {column, column}, .exact = fused.exact}};
}

}  // namespace

Index require_short(Index formula) {
  constexpr int64_t kMostAtoms = 1000;
  if (count_atoms(formula) <= kMostAtoms) return formula;
  throw InputError("a bound or a subscript is past the limit of {} terms", kMostAtoms);
}

Domain::Domain(const Stage& stage, const Nest& nest, const Region& region, Facts facts)
    : relations_(nest.relations), facts_(std::move(facts)) {
  for (const Axis& axis : all_axes(stage)) {
    const size_t d = axes_.size();
    const std::optional<int64_t> most = facts_.bounds(axis.extent).high;
    windows_[axis.var] =
        d < region.size() ? region[d] : Window{0, axis.extent, most ? *most : axis.extent};
    axes_.push_back(axis.var);
  }
  for (const Loop& loop : nest.loops) loops_.push_back(loop.var);
  for (const Relation& relation : relations_) derive_extents(relation);
  derive_values();
}

void Domain::derive_extents(const Relation& relation) {
  std::visit(Overloaded{
                 [&](const SplitRelation& split) {
                   const Window& whole = windows_.at(split.whole);
                   const Index length = lengths_[split.whole] =
                       facts_.simplify(block_length(split, whole.capacity));
                   facts_.assume(length - 1);
                   facts_.assume(Index(split.factor) - length);
                   windows_[split.inner] = {0, length, length.as_constant().value_or(split.factor)};
                   windows_[split.outer] = {0, ceil_div(whole.extent, length),
                                            ceil_div(whole.capacity, length)};
                 },
                 [&](const FuseRelation& fuse) {
                   // Two negative extents must not multiply into a loop that runs.
                   Window& inner = windows_.at(fuse.inner);
                   inner.extent = facts_.simplify(max(inner.extent, 0));
                   const Window& outer = windows_.at(fuse.outer);
                   windows_[fuse.whole] = {0, require_short(outer.extent * inner.extent),
                                           outer.capacity * inner.capacity};
                 },
             },
             relation);
}

void Domain::derive_values() {
  for (const Var loop : loops_) values_[loop] = loop;
  const Overloaded undo{
      [&](const SplitRelation& split) {
        const Index& length = lengths_.at(split.whole);
        values_[split.whole] = (values_.at(split.outer) * length) + values_.at(split.inner);
        const Index& extent = windows_.at(split.whole).extent;
        if (floor_mod(extent, length) != 0) {
          constraints_.push_back(extent - 1 - values_.at(split.whole));
        }
      },
      [&](const FuseRelation& fuse) {
        const Index& columns = windows_.at(fuse.inner).extent;
        values_[fuse.outer] = require_short(floor_div(values_.at(fuse.whole), columns));
        values_[fuse.inner] = floor_mod(values_.at(fuse.whole), columns);
      },
  };
  for (size_t i = relations_.size(); i-- > 0;) std::visit(undo, relations_[i]);
  for (const Var axis : axes_) axis_values_[axis] = windows_.at(axis).origin + values_.at(axis);
}

bool Domain::is_free(Var var, const std::vector<Var>& enclosing) const {
  return std::ranges::count(loops_, var) > 0 && std::ranges::count(enclosing, var) == 0;
}

LoopBounds Domain::bounds(Var loop, const std::vector<Var>& enclosing) const {
  const auto is_unbound = [&](Var var) { return var != loop && is_free(var, enclosing); };
  LoopBounds bounds{.end = windows_.at(loop).extent};
  for (const Index& constraint : constraints_) {
    // Terms in unbound loops only lower it, so without them it is still a necessary condition.
    Index slack = constraint;
    for (const auto& [atom, coefficient] : constraint.terms()) {
      const Index term(atom, coefficient);
      if (std::ranges::any_of(variables(term), is_unbound)) slack = slack - term;
    }
    const std::optional<int64_t> stride = slack.stride(loop);
    if (!stride) {
      bounds.guards.push_back(slack);
    } else if (*stride != 0) {
      bounds.end = min(bounds.end, floor_div(slack - (Index(loop) * *stride), -*stride) + 1);
    }
  }
  return bounds;
}

Facts Domain::facts_at(size_t depth) const {
  Facts facts = facts_;
  std::vector<Var> enclosing;
  for (size_t d = 0; d < depth; ++d) {
    const auto [end, guards] = bounds(loops_[d], enclosing);
    facts.assume_range(loops_[d], 0, end);
    for (const Index& guard : guards) facts.assume(guard);
    enclosing.push_back(loops_[d]);
  }

  // That the parts of a fused loop are in range takes more than linear reasoning to see.
  const auto is_bound = [&](Var var) { return !is_free(var, enclosing); };
  for (const Relation& relation : relations_) {
    const auto* fuse = std::get_if<FuseRelation>(&relation);
    if (fuse == nullptr || !std::ranges::all_of(variables(values_.at(fuse->whole)), is_bound))
      continue;
    for (const Var part : {fuse->outer, fuse->inner}) {
      facts.assume(windows_.at(part).extent - 1 - values_.at(part));
    }
  }
  return facts;
}

std::map<Var, Sweep> Domain::sweeps_at(size_t depth) const {
  std::map<Var, Sweep> sweeps;
  for (size_t d = 0; d < loops_.size(); ++d) {
    const Var loop = loops_[d];
    const bool still = d < depth && capacity(loop) != 1;
    sweeps[loop] = still ? Sweep{.range = {loop, loop}} : whole_sweep(windows_.at(loop));
  }
  const Overloaded undo{
      [&](const SplitRelation& split) {
        sweeps[split.whole] = join_split(sweeps.at(split.outer), sweeps.at(split.inner),
                                         lengths_.at(split.whole), windows_.at(split.whole));
      },
      [&](const FuseRelation& fuse) {
        std::tie(sweeps[fuse.outer], sweeps[fuse.inner]) =
            part_fuse(sweeps.at(fuse.whole), windows_.at(fuse.outer), windows_.at(fuse.inner));
      },
  };
  for (size_t i = relations_.size(); i-- > 0;) std::visit(undo, relations_[i]);

  std::map<Var, Sweep> of_axes;
  for (const Var axis : axes_) {
    Sweep& sweep = of_axes[axis] = sweeps.at(axis);
    const Index& origin = windows_.at(axis).origin;
    sweep.range = {origin + sweep.range.low, origin + sweep.range.high};
  }
  return of_axes;
}

}  // namespace strop
