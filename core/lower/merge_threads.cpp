#include "core/lower/merge_threads.h"

#include <algorithm>
#include <bit>

namespace strop {
namespace {

/// How many neighbours along x can shuffle: they must fill whole subgroups, or whole parts of one.
int64_t shuffling_threads(const ThreadBlock& threads, int dimension) {
  const int64_t subgroup = threads.gpu().subgroup;
  const int64_t group = std::min(subgroup, threads.extent(0));
  const bool fits =
      subgroup % group == 0 && threads.extent(0) % group == 0 && threads.size() % subgroup == 0;
  return dimension == 0 && fits ? group : 1;
}

Stmt merge_by_shuffles(const ThreadBlock& threads, int64_t group, const Reducer& reducer,
                       const Exprs& partials) {
  if (group == 1) return block({});
  Function& function = threads.function();
  Exprs others;
  for (const Expr& own : partials) {
    others.push_back(load(own->type, function.add_buffer({"other", own->type, 1}), {0}));
  }
  std::vector<Stmt> rounds;
  for (int64_t distance = group / 2; distance > 0; distance /= 2) {
    for (size_t i = 0; i < partials.size(); ++i) {
      rounds.push_back(intrinsic(
          Intrinsic::Kind::Shuffle,
          {{others[i]->tensor, 0}, {partials[i]->tensor, partials[i]->indices[0]}}, distance));
    }
    rounds.push_back(
        store_together(partials, apply_rule(reducer.merge, partials, others), function));
  }
  return threads.on_all_threads(allocate_each(others, block(rounds)));
}

/// A tree over the first thread of each group, whose last few the first thread takes in turn: that
/// is quicker than more barriers.
Stmt merge_in_shared_memory(const ThreadBlock& threads, int dimension, int64_t group,
                            const Reducer& reducer, const Exprs& partials) {
  int64_t count = threads.extent(dimension) / group;
  if (count == 1) return block({});
  int64_t stride = 1;
  for (int d = 0; d < dimension; ++d) stride *= threads.extent(d);

  Exprs slots;
  for (const Expr& own : partials) {
    const TensorId buffer = threads.add_shared("partial", own->type, threads.size() / group);
    slots.push_back(load(own->type, buffer, {floor_div(threads.rank(), group)}));
  }
  const auto on_first = [&](int64_t groups, const Stmt& body) {
    const Index index = threads.index(dimension);
    return threads.on_all_threads(
        if_then(-floor_mod(index, group), if_then((groups * group) - 1 - index, body)));
  };

  const auto later_slots = [&](const Index& groups) {
    Exprs later;
    for (const Expr& slot : slots) {
      later.push_back(load(slot->type, slot->tensor, {slot->indices[0] + (groups * stride)}));
    }
    return later;
  };
  const auto merge_into = [&](const Exprs& places, const Exprs& others) {
    return store_together(places, apply_rule(reducer.merge, places, others), threads.function());
  };

  constexpr int64_t kMostInTurn = 8;
  std::vector statements{on_first(count, store_each(slots, partials)), threads.barrier()};
  while (count > kMostInTurn) {
    const auto kept = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(count - 1)));
    statements.push_back(on_first(count - kept, merge_into(slots, later_slots(kept))));
    statements.push_back(threads.barrier());
    count = kept;
  }
  const Var other = threads.function().add_var("other");
  const Stmt in_turn =
      unrolled_loop(other, count - 1, merge_into(partials, later_slots(Index(other) + 1)));
  statements.push_back(on_first(1, block({store_each(partials, slots), in_turn})));
  statements.push_back(threads.barrier());
  return allocate_each(slots, block(statements));
}

}  // namespace

Stmt merge_threads(const ThreadBlock& threads, int dimension, const Reducer& reducer,
                   const Exprs& partials) {
  const int64_t group = shuffling_threads(threads, dimension);
  const Stmt shuffles = merge_by_shuffles(threads, group, reducer, partials);
  return block({shuffles, merge_in_shared_memory(threads, dimension, group, reducer, partials)});
}

}  // namespace strop
