// A subscript is a sum of terms, like the digits of a number: `256*block + 16*tile + n`. A layout
// has a dimension for each term that loops move. One for each loop would not do: a loop that fuses
// rows with columns would repeat the columns for every row.

#include "core/lower/layout.h"

#include <algorithm>
#include <ranges>

namespace strop {
namespace {

/// The loops round a stage's value, its hosts' included.
struct Surroundings {
  std::vector<Loop> loops;  ///< Outermost first.
  std::map<Var, Range> box;
};

/// A bound in size symbols alone.
Index most_iterations(const Domain& domain, const Loop& loop, const Surroundings& outer) {
  const Index& capacity = domain.capacity(loop.var);
  if (loop.is_static()) return capacity;
  // A block may be far larger than a symbolic size turns out to be.
  const Facts facts = domain.facts_at(0);
  const std::optional<Range> end = range_over(domain.bounds(loop.var, {}).end, outer.box, facts);
  return end ? facts.simplify(min(capacity, end->high)) : capacity;
}

Surroundings surroundings(const Schedule& schedule, const Placements& placements, TensorId stage,
                          size_t depth) {
  const Nest& nest = schedule.nests.at(stage);
  Surroundings all;
  if (nest.level) {
    const Level& level = nest.level->value;
    all = surroundings(schedule, placements, level.stage, depth_of(schedule, level));
  }
  for (size_t d = 0; d < depth; ++d) {
    const Loop& loop = nest.loops[d];
    all.box[loop.var] = {0, most_iterations(placements.at(stage).domain, loop, all) - 1};
    all.loops.push_back(loop);
  }
  return all;
}

/// One dimension of a layout.
struct Digit {
  Atom atom;
  Index low;
  Index extent;
};

/// Of a loop's counter times a length in size symbols, only the counter is a digit.
Atom moving_factor(const Atom& atom, const Surroundings& around) {
  if (atom.kind != Atom::Kind::Product) return atom;
  const auto moves = [&](const Index& factor) {
    return std::ranges::any_of(around.loops,
                               [&](const Loop& loop) { return factor.uses(loop.var); });
  };
  if (moves(atom.left()) == moves(atom.right())) return atom;
  const Index& factor = moves(atom.left()) ? atom.left() : atom.right();
  return moving_factor(factor.terms().front().atom, around);
}

/// Slowest first. Empty if one has no bounds.
std::optional<std::vector<Digit>> find_digits(const std::vector<Index>& subscripts,
                                              const Surroundings& around, const Facts& facts) {
  std::map<Atom, Var> movers;  // The innermost loop that moves each.
  for (const Loop& loop : around.loops) {
    for (const Index& subscript : subscripts) {
      for (const auto& [atom, coefficient] : subscript.terms()) {
        if (Index(atom).uses(loop.var)) movers[moving_factor(atom, around)] = loop.var;
      }
    }
  }
  std::vector<Digit> digits;
  for (const Loop& loop : around.loops) {
    for (const auto& [atom, mover] : movers) {
      if (mover != loop.var) continue;
      const std::optional<Range> range = range_over(Index(atom), around.box, facts);
      if (!range) return std::nullopt;
      // Constant inputs are laid out whether or not the kernel's axes will be empty.
      digits.push_back(
          {atom, facts.simplify(range->low), max(facts.simplify(range->high - range->low + 1), 0)});
    }
  }
  return digits;
}

Index replace_atoms(const Index& index, const std::map<Atom, Index>& values) {
  Index sum = index.constant();
  for (const auto& [atom, coefficient] : index.terms()) {
    Index value(atom);
    if (values.contains(atom)) {
      value = values.at(atom);
    } else if (atom.kind == Atom::Kind::Product) {
      value = replace_atoms(atom.left(), values) * replace_atoms(atom.right(), values);
    }
    sum = sum + (value * coefficient);
  }
  return sum;
}

/// The loop that fills one dimension. From the stage's vector loop inward it runs as the stage's
/// own does, and covers whole vectors.
For fill_loop(const Digit& digit, const StageLoops& loops) {
  const Loop* lanes = loops.nest().vector_loop();
  if (lanes == nullptr || !digit.atom.is_variable()) return {.end = digit.extent};
  if (digit.atom.var != lanes->var) {
    if (digit.atom.var != loops.nest().loops.back().var) return {.end = digit.extent};
    return {.end = digit.extent, .kind = LoopKind::Unrolled, .capacity = digit.extent.constant()};
  }
  const int64_t count = loops.padded_capacity(*lanes).constant();
  return {.end = count, .kind = LoopKind::Vector, .capacity = count, .width = loops.width(*lanes)};
}

}  // namespace

std::optional<PackedRead> lay_out_read(const Schedule& schedule, const Placements& placements,
                                       const StageLoops& loops, const Expr& read, Type type,
                                       const Storage& source, Function& function) {
  const size_t depth = loops.nest().loops.size();
  const Surroundings around = surroundings(schedule, placements, loops.stage().id(), depth);
  const Facts facts = loops.domain().facts_at(depth);
  std::vector<Index> subscripts = read->indices;
  for (Index& subscript : subscripts) subscript = facts.simplify(subscript);
  const std::optional<std::vector<Digit>> digits = find_digits(subscripts, around, facts);
  if (!digits) return std::nullopt;

  // Names go by position, so that equal layouts of different schedules print alike.
  const std::string name = function.buffer(source.buffer).name;
  std::vector<For> fills;
  std::map<Atom, Index> values;
  Index size = 1;
  Index read_at;
  Index filled_at;
  for (const Digit& digit : *digits) {
    values[digit.atom] = digit.low;
    if (digit.extent == 1) continue;
    For& fill = fills.emplace_back(fill_loop(digit, loops));
    fill.var = function.add_var(fmt::format("{}.d{}", name, fills.size() - 1));
    values[digit.atom] = digit.low + fill.var;
    size = size * fill.end;
    read_at = (read_at * fill.end) + Index(digit.atom) - digit.low;
    filled_at = (filled_at * fill.end) + fill.var;
  }
  for (Index& subscript : subscripts) subscript = replace_atoms(subscript, values);

  const bool in_vectors = std::ranges::count(fills, LoopKind::Vector, &For::kind) > 0;
  if (in_vectors) type = read->type;
  const TensorId buffer = function.add_buffer(
      {name + ".layout", type, size, in_vectors ? Padding::Scratch : Padding::None});
  if (!fills.empty() && fills.front().kind == LoopKind::Serial &&
      std::ranges::count(around.loops, LoopKind::Parallel, &Loop::kind) > 0) {
    fills.front().kind = LoopKind::Parallel;
  }
  Stmt fill = make_stmt(
      Store{buffer, filled_at, cast(type, element_or_zero(read->type, source, subscripts))});
  for (For& loop : std::views::reverse(fills)) {
    loop.body = fill;
    fill = make_stmt(loop);
  }
  return PackedRead{read, load(type, buffer, {read_at}), 0, fill};
}

}  // namespace strop
